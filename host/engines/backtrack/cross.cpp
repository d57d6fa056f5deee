#include "host/engines/backtrack/cross.hpp"

#include <algorithm>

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
  void fill(std::size_t line, Cross cross, SquareSet open) {
    const bool filled = line == lines_.size();
    if (filled) cross.weight = weight_of(cross);
    if (filled && cross.weight == 0) return;
    if (!puzzle_.has_room(open, puzzle_.to_place() - cross.count)) return;
    if (filled) return found.push_back(cross);
    for (const Square square : lines_[line]) {
      if (!open.contains(square) || cross.count == puzzle_.to_place()) continue;
      Cross larger = cross;
      larger.squares[larger.count++] = square;
      SquareSet narrower = open;
      puzzle_.close_lines(square, narrower);
      fill(line + 1, larger, narrower);
    }
    for (const Square square : lines_[line]) open.erase(square);
    fill(line + 1, cross, open);
  }

  std::vector<Cross> found;

 private:
  std::array<int, 4> sorted_image(const Cross& cross, Symmetry symmetry) const {
    std::array<int, 4> numbers{};
    for (int i = 0; i < cross.count; ++i) {
      const Square square = image(cross.squares[i], symmetry, puzzle_.size);
      numbers[i] = square.row * max_side + square.column;
    }
    std::ranges::sort(numbers);
    return numbers;
  }

  // The size of its orbit, or 0 if it is not the least there.
  int weight_of(const Cross& cross) const {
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

std::vector<Cross> least_crosses(const Puzzle& puzzle) {
  if (puzzle.hopeless) return {};
  CrossFinder finder(puzzle);
  finder.fill(0, {}, puzzle.open);
  return std::move(finder.found);
}

SquareSet open_around(const Cross& cross, const Puzzle& puzzle) {
  SquareSet open = puzzle.open;
  for (const Square queen : cross.queens()) puzzle.close_lines(queen, open);
  for (const int row : central_lines(puzzle.size.rows)) open.rows[row] = 0;
  for (const int column : central_lines(puzzle.size.columns)) {
    for (u32& row : open.rows) row &= ~(u32{1} << column);
  }
  return open;
}

}  // namespace queens::backtrack
