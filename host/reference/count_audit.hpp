// Recounts one prefix of a backtracking search in plain code, and works out its weight from the definition.
// In each, `queens` leaves out the placed ones, and `rows` has a bit for each row that may take another.
#pragma once

#include <vector>

#include "host/model/puzzle.hpp"
#include "host/search/search.hpp"

namespace queens::reference {

// The solutions that hold `queens`.
Count completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows, const Control& control);

// The same, where the first queen is on the top row and every one of `rows` takes one. They count for each set of rows
// that is a shift or a reflection of theirs, if theirs is the least, and for the first queen's mirror image.
Count weighted_top_completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows,
                               const Control& control);

// The solutions that add to `queens` only off the cross, times the size of the orbit of the queens on it.
Count weighted_cross_completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows,
                                 const Control& control);

// The solutions that `symmetry` keeps and that hold `queens`, which are in the order chosen. Where the search uses the
// mirror, the first queen off the middle column counts twice on the left and not at all on the right.
Count weighted_symmetric_completions(const Puzzle& puzzle, Symmetry symmetry, const std::vector<Square>& queens,
                                     u32 rows, const Control& control);

}  // namespace queens::reference
