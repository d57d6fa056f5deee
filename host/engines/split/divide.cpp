// Chooses how a count is cut into parts, by the cost model. Colour 0 tiles side 0, which is U's, and colour 1 side 1.
#include <algorithm>

#include "host/engines/split/costs.hpp"
#include "host/engines/split/numbering.hpp"

namespace queens::split {
namespace {

// A unit of an odd board with translation has this many turns of A, and joins a colour for this share of its cells.
double odd_turns_joined(const Scheme& scheme, int colour) {
  const double shiftable = (1 - static_cast<double>(scheme.quarter_queens(colour, 0)) / scheme.width(Role::u)) *
                           (1 - static_cast<double>(scheme.quarter_queens(colour, 1)) / scheme.width(Role::v));
  return scheme.width(Role::a) * (1 - shiftable) * (1 - shiftable);
}

u64 cost_of_d(const Scheme& scheme, std::array<double, 2> sets) {
  u64 total = 0;
  for (int colour = 0; colour < 2; ++colour) {
    const int queens = scheme.queens(colour);
    const double tiled = sets[colour];
    const double probing = sets[1 - colour];
    const auto cost = [&](double t, double p) { return static_cast<u64>(join_cost(t, p, queens, scheme.board())); };
    const double owned = static_cast<double>(queens) / scheme.board();
    if (scheme.cyclic()) {
      total += queens * (cost(tiled * owned, probing) + cost(tiled, probing * owned));
    } else {
      total += cost(scheme.turns() ? tiled * odd_turns_joined(scheme, colour) : tiled, probing);
    }
  }
  return total;
}

// Memory limits both sides. Time limits the side where the heavier colour probes, since its tiles sieve best when long.
std::array<u32, 2> block_sizes(const Scheme& scheme, u32 ds_per_unit, const Tuning& tuning) {
  const std::array<u64, 2> all{scheme.sets(Role::u).size(), scheme.sets(Role::v).size()};
  std::array<u64, 2> blocks{};
  std::array<double, 2> sets{};
  for (int side = 0; side < 2; ++side) {
    for (int colour = 0; colour < 2; ++colour) {
      const double length =
          static_cast<double>(all[side]) * placements_per_group(scheme.quarter_queens(colour, side), scheme.board());
      const u64 limit = side == colour ? tuning.tiled_placements() : tuning.placements;
      blocks[side] = std::max(blocks[side], 1 + static_cast<u64>(length) / limit);
    }
    sets[side] = static_cast<double>(all[side]) / static_cast<double>(blocks[side]);
  }
  const int timed = 1 - scheme.heavier_colour();
  sets[timed] = static_cast<double>(all[timed]);
  blocks[timed] = std::max(blocks[timed], 1 + ds_per_unit * cost_of_d(scheme, sets) / tuning.cost);
  return {static_cast<u32>(divide_up(all[0], blocks[0])), static_cast<u32>(divide_up(all[1], blocks[1]))};
}

}  // namespace

Division divide(const Problem& problem, const Tuning& tuning) {
  Problem board = restated(problem);
  Division division;
  board.odd_turns = division.odd_turns = Scheme::kind_of(board) == Scheme::Kind::odd && board.variant == 0 &&
                                         board.size >= std::max(3, tuning.least_odd_turns);
  for (const int size : Scheme::sizes(board)) {
    const Scheme scheme(board, size);
    const u32 ds_per_unit = scheme.turns() ? 1 : tuning.ds_per_unit;
    Division::Layer& layer = division.layers.emplace_back();
    layer = {size, ds_per_unit, block_sizes(scheme, ds_per_unit, tuning)};
    for (const Scheme::Range& range : scheme.ranges()) {
      layer.run_costs.push_back(cost_of_d(scheme, {static_cast<double>(range.us), static_cast<double>(range.vs)}));
    }
  }
  return division;
}

}  // namespace queens::split
