// Finds one way to place N queens on an N x N board.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "queens/board.hpp"
#include "queens/run.hpp"

namespace queens {

// It takes about 5 bytes a queen.
inline constexpr int most_solved_queens = 1'000'000'000;

// For a problem with `where`. The shuffle method then stops at max_side.
inline constexpr int longest_restricted_side = 128;

enum class SolveMethod {
  repair,   // a local search; with `where`, an exact one
  shuffle,  // shuffles the columns until no diagonals clash
};

struct SolveProblem {
  int size = 0;
  Where where;  // without `wall` or `cover`
  SolveMethod method = SolveMethod::repair;
  std::optional<std::uint64_t> seed;          // a fresh one by default
  std::optional<std::uint64_t> max_attempts;  // for shuffle; the default is some seconds' worth
};

struct SolveResult {
  std::vector<int> queens;     // each row's column, top row first; empty if there is proved to be no solution
  std::uint64_t seed = 0;      // gives the same result on any machine
  std::uint64_t attempts = 0;  // shuffles, or fresh starts of the search
};

// Of the options it takes only `cancelled`. Throws InputError or Stopped, or std::runtime_error past max_attempts.
SolveResult solve(const SolveProblem& problem, const RunOptions& options = {});

}  // namespace queens
