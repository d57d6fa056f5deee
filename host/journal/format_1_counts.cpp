// How version 0.1.0 planned a count. Only the sampling of the backtracking tree is shared with today's planner, under
// the constants of that time; the key holds its result, so a change to it is refused and not misread.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "host/engines/divisions.hpp"
#include "host/engines/split/numbering.hpp"
#include "host/journal/format_1_plans.hpp"
#include "host/model/count_problem.hpp"

namespace queens::format_1 {
namespace {

using split::Role;
using split::Scheme;

constexpr backtrack::Tuning backtrack_tuning{.most_nodes = u64{1} << 27,
                                             .most_units = u64{1} << 20,
                                             .wanted_parts = 4096,
                                             .least_nodes = 1 << 16,
                                             .subtrees_per_part = 16,
                                             .probes = 512,
                                             .layout_overhead = 500,
                                             .symmetric_node_cost = 4};

double group_length(int queens, int board) {
  const double peace = static_cast<double>(std::max(10 * board - 27, 1)) / (10 * board);
  double length = 1;
  for (int queen = 1; queen <= queens; ++queen) {
    length *= queen;
    for (int other = 1; other < queen; ++other) length *= peace;
  }
  return length;
}

u64 run_cost(const Scheme& scheme, double us, double vs) {
  const int board = scheme.board();
  u64 total = 0;
  for (const auto& [queens, tiled, probing] :
       {std::tuple(scheme.queens(0), us, vs), std::tuple(scheme.queens(1), vs, us)}) {
    const double length =
        std::max(6.0, std::sqrt(group_length(queens / 2, board) * group_length((queens + 1) / 2, board)));
    const auto join = [&](double one, double other) {
      const auto padded = [](double groups) { return static_cast<double>(static_cast<u64>(groups) + 8); };
      const double scale = board / 20.0;
      return static_cast<u64>(padded(one) * padded(other) * length * 0.16 * scale * scale * scale);
    };
    const double owned = static_cast<double>(queens) / board;
    total +=
        scheme.cyclic() ? queens * (join(tiled * owned, probing) + join(tiled, probing * owned)) : join(tiled, probing);
  }
  return total;
}

split::Division::Layer layer_of(const split::Problem& board, int size) {
  const Scheme scheme(board, size);
  split::Division::Layer layer{.size = size, .ds_per_unit = scheme.cyclic() ? 1U : 16U};
  const std::array<u64, 2> all{scheme.sets(Role::u).size(), scheme.sets(Role::v).size()};
  const auto blocks_by_memory = [&](int side) {
    const auto listed = [&](int colour) {
      return static_cast<u64>(static_cast<double>(all[side]) *
                              group_length(scheme.quarter_queens(colour, side), board.size));
    };
    return 1 + std::max(listed(side) / 20'000'000, listed(1 - side) / 4'000'000);
  };
  std::array blocks{blocks_by_memory(0), blocks_by_memory(1)};
  const int timed = 1 - scheme.heavier_colour();
  const auto sets = [&](int side) {
    return static_cast<double>(all[side]) / static_cast<double>(side == timed ? 1 : blocks[side]);
  };
  blocks[timed] = std::max(blocks[timed], 1 + layer.ds_per_unit * run_cost(scheme, sets(0), sets(1)) / 20'000'000'000);
  for (int side = 0; side < 2; ++side) layer.block_size[side] = static_cast<u32>(divide_up(all[side], blocks[side]));
  for (const Scheme::Range& range : scheme.ranges()) layer.run_costs.push_back(run_cost(scheme, range.us, range.vs));
  return layer;
}

// The recipe's division, and the search's fingerprint.
std::pair<std::string, std::string> by_split(const CountProblem& problem) {
  const split::Problem posed = for_split(problem);
  const split::Problem board = split::restated(posed);
  split::Division division;
  for (const int size : Scheme::sizes(board)) division.layers.push_back(layer_of(board, size));
  std::string fingerprint = fmt::format("split 1 n={} variant={}", posed.size, posed.variant);
  if (posed.allowed != SquareSet::whole(problem.size)) {
    fingerprint += fmt::format(" open={:x}", fmt::join(std::span(posed.allowed.rows).first(posed.size), ","));
  }
  return {division_text(division), fingerprint};
}

std::pair<std::string, std::string> by_backtracking(const Puzzle& puzzle, Symmetry symmetry) {
  const backtrack::Division division = backtrack::divide(puzzle, symmetry, backtrack_tuning);
  const std::string head =
      symmetry == Symmetry::identity
          ? "count backtrack 1 " + puzzle.fingerprint()
          : fmt::format("count symmetric 1 {} symmetry={}", puzzle.fingerprint(), static_cast<int>(symmetry));
  return {division_text(division),
          fmt::format("{} nodes={} units={} parts={}", head, division.nodes, division.units, division.parts)};
}

}  // namespace

CountMethod method_of(const CountProblem& problem) {
  if (problem.method != CountMethod::automatic) return problem.method;
  const bool splits = problem.size.is_square() && problem.queens == problem.size.rows && !problem.torus;
  return splits && problem.where.place.size() < 4 ? CountMethod::split : CountMethod::backtrack;
}

Migration::Planned plan(const CountProblem& problem) {
  const Puzzle puzzle = puzzle_of(problem);
  Migration::Planned planned;
  const auto add = [&](const char* engine, Symmetry symmetry, const std::pair<std::string, std::string>& search) {
    planned.recipe.searches.push_back({engine, {}, search.first, symmetry});
    planned.keys.push_back(search.second + key_ending(make_search(problem, planned.recipe.searches.back())->outline()));
  };
  const CountMethod method = method_of(problem);
  if (method == CountMethod::reference) {
    add("reference", Symmetry::identity,
        {"{}", "count reference 1 " + puzzle.fingerprint() + (problem.unique ? " unique" : "")});
    return planned;
  }
  if (method == CountMethod::split) add("split", Symmetry::identity, by_split(problem));
  if (method == CountMethod::backtrack)
    add("backtrack", Symmetry::identity, by_backtracking(puzzle, Symmetry::identity));
  if (!problem.unique) return planned;
  for (const Symmetry symmetry : symmetries_to_count(problem))
    add("backtrack", symmetry, by_backtracking(puzzle, symmetry));
  return planned;
}

}  // namespace queens::format_1
