// Recounts one part of the semi-queens' split in plain code.
#pragma once

#include "host/model/puzzle.hpp"
#include "host/search/search.hpp"

namespace queens::reference {

// The solutions of a full, flat board in which just the queens of `rows`, a bit for each, have an even sum of row and
// column.
Count semi_queens_by_colour(const Puzzle& puzzle, u32 rows, const Control& control);

}  // namespace queens::reference
