// The first queens of the main search, which are all that it knows of symmetry. docs/backtracking.md has the proofs.
//
// The cross is the two rows and two columns nearest the centre, the middle one of an odd side apart. Every symmetry
// maps it to itself, so the search fills it in one way from each orbit, and weighs that way by its orbit.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/engines/backtrack/numbering.hpp"
#include "host/model/puzzle.hpp"

namespace queens::backtrack {

// One way to make an opening.
struct Start {
  std::array<Square, 4> squares{};
  int count = 0;
  int weight = 0;

  std::span<const Square> queens() const { return {squares.data(), static_cast<std::size_t>(count)}; }
};

bool allows(const Puzzle& puzzle, Opening opening);
Opening best_opening(const Puzzle& puzzle, const Tuning& tuning);

// One from each orbit, among those that leave room for the other queens.
std::vector<Start> starts_of(const Puzzle& puzzle, Opening opening);

// Where the other queens may stand.
SquareSet open_around(const Start& start, const Puzzle& puzzle, Opening opening);

// The weight of the solutions that have their other queens on `rows`, a bit for each. It may be 0.
int weight_of(const Start& start, u32 rows, const Puzzle& puzzle, Opening opening);

}  // namespace queens::backtrack
