// The `cliques` engine: counts and lists the peaceful placements of any piece, among walls too. docs/backtracking.md
// describes it.
#pragma once

#include <functional>
#include <memory>

#include "common/symmetry.hpp"
#include "host/search/search.hpp"
#include "queens/count.hpp"

namespace queens::cliques {

// A unit's number, and then a part's, is read as digits, the least first. A digit d passes over the first d vertices
// that are left, and then takes the next, unless d is the greatest digit. Journals store it, so its meaning never
// changes.
struct Division {
  u32 radix = 2;
  int unit_digits = 0;
  int part_digits = 0;
};

// Free to change: no stored work depends on it.
struct Tuning {
  int dives = 32;
  double nodes_per_part = 1e5;
  double most_units = 1 << 20;
  double most_parts = 1 << 16;
};

// Each takes a valid problem. The symmetry says which solutions to count: those that it maps to themselves.
double guess_seconds(const CountProblem& problem, const Tuning& tuning);
Division divide(const CountProblem& problem, Symmetry symmetry, const Tuning& tuning = {});
std::unique_ptr<Search> make_search(const CountProblem& problem, Symmetry symmetry, const Division& division);

// No solution has more pieces than this.
int most_pieces(const CountProblem& problem);

// In lexicographic order, for as long as `visit` returns true.
void list(const CountProblem& problem, const std::function<bool(const Placement&)>& visit, const Poll& poll);

}  // namespace queens::cliques
