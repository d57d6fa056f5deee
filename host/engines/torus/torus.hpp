// The `torus` engine: counts N queens on an N x N torus under all its symmetries. docs/backtracking.md has the method
// and its proof.
#pragma once

#include <memory>

#include "host/search/search.hpp"

namespace queens::torus {

// A unit is a pair of queens and a filling of the four lines through their midpoint, in the order of
// Symmetries::starts. Journals store it, so its meaning never changes.
struct Division {
  // A part's number has a digit for each of this many rows, the least for the first that has no queen, which is the
  // column of its queen. There are two more where a single queen fills the four lines.
  int part_rows = 0;
};

// Free to change: no stored work depends on it.
struct Tuning {
  int least_side = 17;  // for which it is the default
  int least_side_with_parts = 29;
};

// Other sides have no solution, or only a lone queen.
constexpr bool takes(int side) { return side > 1 && side % 2 != 0 && side % 3 != 0; }

double guess_seconds(int side);
Division divide(int side, const Tuning& tuning = {});
std::unique_ptr<Search> make_search(int side, const Division& division);

}  // namespace queens::torus
