// A restricted board as a list of the squares that may take a queen, each on four numbered lines.
#pragma once

#include <algorithm>

#include "host/engines/solve/methods.hpp"

namespace queens::solving {

struct Candidates {
  // A placed queen is left as the only candidate on her lines, unless another is placed there too.
  Candidates(const OpenSquares& open, std::span<const Square> placed) : side(static_cast<int>(open.size())) {
    std::vector<int> held(line_count());
    for (const Square queen : placed) {
      for (const int line : lines_through(queen)) ++held[line];
    }
    for (int at = 0; at < side * side; ++at) {
      const Square square{at / side, at % side};
      const auto own = std::ranges::count(placed, square);
      if (open[square.row][square.column] &&
          std::ranges::all_of(lines_through(square), [&](int line) { return held[line] == own; })) {
        lines.push_back(lines_through(square));
      }
    }
  }

  // The rows come first and then the columns, which are the lines that need a queen.
  int needy_lines() const { return 2 * side; }
  int line_count() const { return 6 * side; }
  std::array<int, 4> lines_through(Square square) const {
    const auto [row, column] = square;
    return {row, side + column, 2 * side + row + column, 5 * side + row - column};
  }
  Square square(int candidate) const { return {lines[candidate][0], lines[candidate][1] - side}; }

  int side;
  std::vector<std::array<int, 4>> lines;  // by candidate
};

}  // namespace queens::solving
