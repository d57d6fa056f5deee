// The colour split for N semi-queens on a flat N x N board. docs/backtracking.md describes it.
#pragma once

#include <memory>

#include "host/model/puzzle.hpp"
#include "host/search/search.hpp"

namespace queens::semi {

// Past this a worker's tables, and the lists that they share, take many gigabytes.
inline constexpr int longest_side = 20;

double guess_seconds(int side);

// There is one division, which journals rely on. A unit's number is the set of odd rows whose queens stand on odd
// columns, with bit i for row 2i + 1. A part's is the rank, among the sets of its size in rising order, of the set of
// even rows whose queens stand on even columns.
std::unique_ptr<Search> make_search(const Puzzle& puzzle);

}  // namespace queens::semi
