// The cross is the two rows and two columns nearest the centre, the middle one of an odd side apart. Every symmetry
// maps it to itself, so the search fills it first, in one way from each orbit, and weighs that way by its orbit.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/model/puzzle.hpp"

namespace queens::backtrack {

// One way to fill the cross.
struct Cross {
  std::array<Square, 4> squares{};
  int count = 0;
  int weight = 0;

  std::span<const Square> queens() const { return {squares.data(), static_cast<std::size_t>(count)}; }
};

// The least of each orbit under the puzzle's group, among those that leave room for the other queens.
std::vector<Cross> least_crosses(const Puzzle& puzzle);

// Where the other queens may stand.
SquareSet open_around(const Cross& cross, const Puzzle& puzzle);

}  // namespace queens::backtrack
