#include "host/engines/torus/symmetries.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "host/engines/torus/torus.hpp"
#include "host/model/assert.hpp"

namespace queens::torus {

Symmetries::Symmetries(int side) : side_(side) {
  QUEENS_ASSERT(takes(side) && side < max_side);
  for (int number = 0; number < std::ssize(remainders_); ++number) remainders_[number] = number % side;
  find_maps();
  find_pairings();
}

// Each multiplier, with each rotation and reflection of the board, and with those after the eighth turn that swaps
// straight lines with diagonals. A half turn is the multiplier -1.
void Symmetries::find_maps() {
  constexpr std::array<Map, 8> shapes{{{1, 0, 0, 1},
                                       {1, 0, 0, -1},
                                       {0, 1, 1, 0},
                                       {0, 1, -1, 0},
                                       {1, 1, 1, -1},
                                       {1, 1, -1, 1},
                                       {1, -1, 1, 1},
                                       {1, -1, -1, -1}}};
  for (int multiplier = 1; multiplier < side_; ++multiplier) {
    if (std::gcd(multiplier, side_) != 1) continue;
    for (const Map& shape : shapes) {
      for (int& entry : maps_.emplace_back(shape)) entry = (entry + side_) * multiplier % side_;
    }
  }
}

void Symmetries::find_pairings() {
  SquareSet closed;
  std::set<std::pair<std::size_t, std::set<Square>>> orbits;
  for (int at = 0; at < side_ * side_; ++at) {
    const Square step{at / side_, at % side_};
    if (is_on_a_line(step)) {
      closed.insert(step);
      continue;
    }
    std::set<Square> orbit;
    for (const Map& map : maps_) orbit.insert(moved(map, step));
    orbits.emplace(orbit.size(), orbit);
  }
  for (const auto& [size, orbit] : orbits) {
    const Square queen = *orbit.begin();
    for (const Square step : orbit) {
      Step& entry = steps_[step.row][step.column];
      entry.pairing = static_cast<int>(pairings_.size());
      std::ranges::copy_if(maps_, std::back_inserter(entry.maps),
                           [&](const Map& map) { return moved(map, step) == difference(queen, negative(queen)); });
    }
    pairings_.push_back({queen, closed});
    for (const Square step : orbit) closed.insert(step);
  }
}

void Symmetries::close(int pairing, Square queen, SquareSet& open) const {
  for (int row = 0; row < side_; ++row) {
    const u64 columns = u64{pairings_[pairing].closed.rows[difference({row, 0}, queen).row]} << queen.column;
    open.rows[row] &= ~static_cast<u32>(columns | columns >> side_);
  }
}

std::vector<Start> Symmetries::starts() const {
  std::vector<Start> found;
  for (int pairing = 0; pairing < std::ssize(pairings_); ++pairing) {
    SquareSet open = SquareSet::whole({side_, side_});
    close(pairing, pairings_[pairing].queen, open);
    close(pairing, negative(pairings_[pairing].queen), open);
    if (open.contains({0, 0})) found.push_back({pairing, {}});
    open.erase({0, 0});
    fill({pairing, {}}, 0, open, found);
  }
  return found;
}

void Symmetries::fill(Start start, int line, const SquareSet& open, std::vector<Start>& found) const {
  if (line == std::ssize(start.cross)) {
    std::ranges::sort(start.cross);
    if (is_least(start)) found.push_back(start);
    return;
  }
  for (int along = 1; along < side_; ++along) {
    const Square queen = std::array<Square, 4>{{{0, along}, {along, 0}, {along, along}, {along, side_ - along}}}[line];
    if (!open.contains(queen)) continue;
    start.cross[line] = queen;
    SquareSet narrower = open;
    close(start.pairing, queen, narrower);
    fill(start, line + 1, narrower, found);
  }
}

bool Symmetries::is_least(const Start& start) const {
  const Square queen = pairings_[start.pairing].queen;
  for (const Square step : {difference(queen, negative(queen)), difference(negative(queen), queen)}) {
    for (const Map& map : steps_[step.row][step.column].maps) {
      Cross image;
      std::ranges::transform(start.cross, image.begin(), [&](Square square) { return moved(map, square); });
      std::ranges::sort(image);
      if (image < start.cross) return false;
    }
  }
  return true;
}

u32 Symmetries::weight_of(const Solution& solution, int pairing) const {
  // Images are ordered by their crosses first, so that the least has a cross that is searched.
  const auto image_under = [&](const Map& map, Square shift) {
    std::pair<Cross, Solution> image{};
    for (int row = 0, crossing = 0; row < side_; ++row) {
      const Square queen = difference(moved(map, {row, solution[row]}), shift);
      image.second[queen.row] = static_cast<u8>(queen.column);
      if (is_on_a_line(queen)) image.first.at(crossing++) = queen;
    }
    std::ranges::sort(image.first);
    return image;
  };
  const auto own = image_under({1, 0, 0, 1}, {0, 0});
  u32 kept_by = 0;
  for (int one = 0; one < side_; ++one) {
    for (int other = 0; other < side_; ++other) {
      const Square queen{one, solution[one]};
      const auto [rows, columns] = difference(queen, {other, solution[other]});
      const Step& step = steps_[rows][columns];
      if (one == other || step.pairing > pairing) continue;
      if (step.pairing < pairing) return 0;
      for (const Map& map : step.maps) {
        const auto image = image_under(map, difference(moved(map, queen), pairings_[pairing].queen));
        if (image < own) return 0;
        kept_by += image == own ? 1 : 0;
      }
    }
  }
  QUEENS_ASSERT(kept_by > 0);
  return static_cast<u32>(maps_.size()) * side_ * side_ / kept_by;
}

}  // namespace queens::torus
