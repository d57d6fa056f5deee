// What a join is expected to cost. New recipes are cut by these figures, and shards that start apart must reach the
// same one, so they use only operations that round alike on every machine. bench/fit-costs.py fits them.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/bits.hpp"

namespace queens::split {

// Peaceful placements on given rows and columns of a quarter: k!, times the chance that each pair is at peace.
inline double placements_per_group(int queens, int board) {
  const double peace = static_cast<double>(std::max(10 * board - 27, 1)) / (10 * board);
  double placements = 1;
  for (int queen = 1; queen <= queens; ++queen) {
    placements *= queen;
    for (int other = 1; other < queen; ++other) placements *= peace;
  }
  return placements;
}

// In nanoseconds of one AVX2 core. The pairs of a cell grow as the square of a group's length, but sieving spares so
// many more of them in longer groups that the measured cost is close to linear.
inline double join_cost(double tiled_groups, double probing_groups, int queens, int board) {
  const double length =
      std::sqrt(placements_per_group(queens / 2, board) * placements_per_group((queens + 1) / 2, board));
  const double scale = board / 20.0;
  constexpr u64 overhead_groups = 8;
  const auto padded = [](double groups) { return static_cast<double>(static_cast<u64>(groups) + overhead_groups); };
  return padded(tiled_groups) * padded(probing_groups) * std::max(6.0, length) * 0.16 * scale * scale * scale;
}

}  // namespace queens::split
