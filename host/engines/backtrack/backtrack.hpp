// Counts peaceful queens under any rules by backtracking. docs/backtracking.md describes both searches.
#pragma once

#include <memory>

#include "host/engines/backtrack/numbering.hpp"
#include "host/model/puzzle.hpp"

namespace queens::backtrack {

// The symmetry says which solutions to count: those that it maps to themselves. It must be of the puzzle's group, and
// only the identity's search has kernels, or takes other pieces than queens.
Division divide(const Puzzle& puzzle, Symmetry symmetry, const Tuning& tuning = {});
std::unique_ptr<Search> make_search(const Puzzle& puzzle, Symmetry symmetry, const Division& division);

// A rough guess for one core, at the identity's search.
double guess_seconds(const Puzzle& puzzle, const Division& division);

}  // namespace queens::backtrack
