#include "host/engines/backtrack/opening.hpp"

#include <algorithm>

#include "host/model/assert.hpp"
#include "host/model/where.hpp"

namespace queens::backtrack {
namespace {

std::vector<int> central_lines(int side) {
  if (side < 2) return {};
  return {side / 2 - 1, side - side / 2};
}

class CrossFinder {
 public:
  explicit CrossFinder(const Puzzle& puzzle) : puzzle_(puzzle), symmetries_(members(puzzle.group)) {
    for (const int row : central_lines(puzzle.size.rows)) {
      std::vector<Square>& line = lines_.emplace_back();
      for (int column = 0; column < puzzle.size.columns; ++column) line.push_back({row, column});
    }
    for (const int column : central_lines(puzzle.size.columns)) {
      std::vector<Square>& line = lines_.emplace_back();
      for (int row = 0; row < puzzle.size.rows; ++row) line.push_back({row, column});
    }
  }

  // Each line in turn takes a queen or is closed, so no filling comes up twice.
  void fill(std::size_t line, Start cross, SquareSet open) {
    const bool filled = line == lines_.size();
    if (filled) cross.weight = orbit_size(cross);
    if (filled && cross.weight == 0) return;
    if (!puzzle_.has_room(open, puzzle_.to_place() - cross.count)) return;
    if (filled) return found.push_back(cross);
    for (const Square square : lines_[line]) {
      if (!open.contains(square) || cross.count == puzzle_.to_place()) continue;
      Start larger = cross;
      larger.squares[larger.count++] = square;
      SquareSet narrower = open;
      puzzle_.close_lines(square, narrower);
      fill(line + 1, larger, narrower);
    }
    for (const Square square : lines_[line]) open.erase(square);
    fill(line + 1, cross, open);
  }

  std::vector<Start> found;

 private:
  std::array<int, 4> sorted_image(const Start& cross, Symmetry symmetry) const {
    std::array<int, 4> numbers{};
    for (int i = 0; i < cross.count; ++i) {
      const Square square = image(cross.squares[i], symmetry, puzzle_.size);
      numbers[i] = square.row * max_side + square.column;
    }
    std::ranges::sort(numbers);
    return numbers;
  }

  // The size of its orbit, or 0 if it is not the least there.
  int orbit_size(const Start& cross) const {
    const std::array<int, 4> own = sorted_image(cross, Symmetry::identity);
    int kept_by = 0;
    for (const Symmetry symmetry : symmetries_) {
      const std::array<int, 4> other = sorted_image(cross, symmetry);
      if (other < own) return 0;
      kept_by += other == own ? 1 : 0;
    }
    return puzzle_.group.order() / kept_by;
  }

  const Puzzle& puzzle_;
  std::vector<Symmetry> symmetries_;
  std::vector<std::vector<Square>> lines_;
};

}  // namespace

bool allows(const Puzzle& puzzle, Opening opening) {
  if (opening != Opening::top_queen) return true;
  return puzzle.is_unrestricted() && !puzzle.torus && puzzle.queens > 0 && puzzle.group.contains(Symmetry::flip_rows);
}

Opening best_opening(const Puzzle& puzzle, const Tuning& tuning) {
  if (tuning.opening && allows(puzzle, *tuning.opening)) return *tuning.opening;
  // With no row to spare there is one layout for each cross.
  if (puzzle.to_place() >= count_bits(puzzle.rows_of(puzzle.open))) return Opening::cross;
  const bool few = puzzle.to_place() <= tuning.few_queens;
  // Sliding saves rows / queens, and the two mirrors 4.
  if (allows(puzzle, Opening::top_queen) && (few || 4 * puzzle.size.rows >= puzzle.group.order() * puzzle.queens))
    return Opening::top_queen;
  return few || puzzle.group.order() == 1 ? Opening::none : Opening::cross;
}

std::vector<Start> starts_of(const Puzzle& puzzle, Opening opening) {
  QUEENS_ASSERT(allows(puzzle, opening));
  if (puzzle.hopeless) return {};
  if (opening == Opening::none) return {{.weight = 1}};
  if (opening == Opening::top_queen) {
    std::vector<Start> starts;
    for (int left = 0, right = puzzle.size.columns - 1; left <= right; ++left, --right) {
      const Start start{{Square{0, left}}, 1, left < right ? 2 : 1};
      if (puzzle.has_room(open_around(start, puzzle, opening), puzzle.queens - 1)) starts.push_back(start);
    }
    return starts;
  }
  CrossFinder finder(puzzle);
  finder.fill(0, {}, puzzle.open);
  return std::move(finder.found);
}

SquareSet open_around(const Start& start, const Puzzle& puzzle, Opening opening) {
  SquareSet open = puzzle.open;
  for (const Square queen : start.queens()) puzzle.close_lines(queen, open);
  if (opening != Opening::cross) return open;
  for (const int row : central_lines(puzzle.size.rows)) open.rows[row] = 0;
  for (const int column : central_lines(puzzle.size.columns)) {
    for (u32& row : open.rows) row &= ~(u32{1} << column);
  }
  return open;
}

int weight_of(const Start& start, u32 rows, const Puzzle& puzzle, Opening opening) {
  if (opening != Opening::top_queen) return start.weight;
  const u32 all_rows = rows | 1;
  const int height = highest_index(all_rows) + 1;
  const u32 flipped = reverse_bits(all_rows, height);
  if (flipped < all_rows) return 0;
  return start.weight * (puzzle.size.rows - height + 1) * (flipped == all_rows ? 1 : 2);
}

}  // namespace queens::backtrack
