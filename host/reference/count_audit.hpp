// Recounts one prefix of a backtracking search in plain code, and works out its weight from the definition.
// In both, `queens` leaves out the placed ones, and `rows` has a bit for each row that may take another.
#pragma once

#include <vector>

#include "host/model/puzzle.hpp"
#include "host/search/search.hpp"

namespace queens::reference {

// The solutions that add to `queens` only off the cross, times the size of the orbit of the queens on it.
Count weighted_cross_completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows,
                                 const Control& control);

// The solutions that `symmetry` keeps and that hold `queens`, which are in the order chosen. Where the search uses the
// mirror, the first queen off the middle column counts twice on the left and not at all on the right.
Count weighted_symmetric_completions(const Puzzle& puzzle, Symmetry symmetry, const std::vector<Square>& queens,
                                     u32 rows, const Control& control);

}  // namespace queens::reference
