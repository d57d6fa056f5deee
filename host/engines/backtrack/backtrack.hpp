// Counts peaceful queens under any rules by backtracking. docs/backtracking.md describes both searches.
#pragma once

#include <memory>

#include "host/engines/backtrack/numbering.hpp"
#include "host/model/puzzle.hpp"

namespace queens::backtrack {

// All the solutions.
std::unique_ptr<Search> make_search(const Puzzle& puzzle, PartLimits limits = {});

// Those that one symmetry of the puzzle's group maps to themselves. It has no kernels.
std::unique_ptr<Search> make_symmetric_search(const Puzzle& puzzle, Symmetry symmetry, PartLimits limits = {});

}  // namespace queens::backtrack
