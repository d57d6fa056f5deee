#include "host/engines/split/memory_plan.hpp"

#include <algorithm>

#include "host/engines/split/costs.hpp"

namespace queens::split {
namespace {

// Bytes for a placement: in a tile, while its tile is planned, in a list of probes, and in that list's sieved copies.
constexpr double tiled_bytes = 9.5;
constexpr double planned_bytes = 28;
constexpr double probe_bytes = 12;
constexpr double sieved_bytes = 32;
// Shorter slices would cost too much of the sieve's gain. The longest holds every turn of any part's list.
constexpr double least_slice = 2e6;
constexpr double most_slice = 320e6;
// For stacks that are planned again for each batch, and that each worker holds for itself.
constexpr double most_passing_slice = 48e6;
constexpr u32 most_pieces = 8;

double group_length(const Scheme& scheme, int colour, int side) {
  return placements_per_group(scheme.quarter_queens(colour, side), scheme.board());
}

// The most turns of a colour's list that have no more than this many placements.
u32 stack_height(const Layer& layer, int colour, double placements) {
  const Scheme& scheme = layer.scheme();
  const u32 groups = layer.block_size(colour) + max_quarter_side;
  const double fit =
      std::min<double>(placements / (groups * group_length(scheme, colour, colour)), 1.0 * most_stack_groups / groups);
  return scheme.turns() ? static_cast<u32>(std::clamp<double>(fit, 1, scheme.width(Role::a))) : 1;
}

// What one layer takes under a plan. Colour 0 tiles side 0, and colour 1 side 1.
struct Sizes {
  double stack = 0;   // placements in the longest
  double worker = 0;  // bytes

  Sizes(const Layer& layer, const MemoryPlan& plan) {
    const Scheme& scheme = layer.scheme();
    std::array<double, 2> sets{};
    for (int side = 0; side < 2; ++side)
      sets[side] = layer.block_size(side) / (side == layer.cut_side() ? plan.pieces : 1.0) + max_quarter_side;
    double join = 0;
    for (int colour = 0; colour < 2; ++colour) {
      const double groups = plan.stackings[colour].height * sets[colour];
      const double probing = std::min<double>(sets[1 - colour], groups_at_a_time(Counting::by_hit));
      stack = std::max(stack, groups * group_length(scheme, colour, colour));
      const double length = group_length(scheme, colour, 1 - colour);
      join = std::max(join, (groups + sieved_bytes * length) * probing);
      worker += 2 * probe_bytes * length * sets[1 - colour];
    }
    // Each unit of a batch has a few planes open, or in the order of stacks most of them. Multiplying out takes 20.
    const double units = scheme.turns() ? scheme.width(Role::d) : 1;
    const double planes = 20 + (plan.order == JoinOrder::by_turn ? 5 * units : scheme.board() * units);
    const double cells = sets[0] * sets[1] * (scheme.cyclic() ? 1.3 : 1);
    worker += join + planes * cells * sizeof(u32) + (1 << 20);
    if (plan.order == JoinOrder::by_stack) worker += 2 * (tiled_bytes * stack + sizeof(Cell) * cells);
  }
};

}  // namespace

u32 groups_at_a_time(Counting counting) { return counting == Counting::by_hit ? 512 : 320; }

u64 MemoryPlan::run_bytes(const Layer& layer, const Layer::Run& run) const {
  const Scheme& scheme = layer.scheme();
  double total = (scheme.cyclic() ? 2.0 : 1.0) * sizeof(Cell) * run.us * run.vs;
  for (int colour = 0; colour < 2; ++colour) {
    double lists = 1;
    if (scheme.turns()) {
      // The turns that hold the first row may be tiled twice, and so may the sets that hold the first column.
      const double width = scheme.width(Role::a);
      const double holding = scheme.quarter_queens(colour, colour);
      const Stacking stacking = stackings[colour];
      lists = stacking.height == 1 ? holding : width + (stacking.repeats ? holding : 0);
      if (scheme.cyclic() || colour == 0) lists *= 1 + holding / width;
    }
    total += tiled_bytes * lists * (colour == 0 ? run.us : run.vs) * group_length(scheme, colour, colour);
  }
  return static_cast<u64>(total);
}

std::array<Stacking, 2> MemoryPlan::stackings_within(const Layer& layer, u64 bytes) const {
  std::array<Stacking, 2> lower = stackings;
  for (int colour = 0; colour < 2; ++colour) {
    const u32 height = stack_height(layer, colour, static_cast<double>(bytes) / tiled_bytes);
    if (height < lower[colour].height) lower[colour] = {height, false};
  }
  return lower;
}

// Planning gets a quarter at most, and the workers a half. The rest is the run's, since without its tiles every worker
// is much slower, and what the run leaves is for probes.
MemoryPlan::MemoryPlan(const Layer& layer, u64 memory, int threads) {
  const Scheme& scheme = layer.scheme();
  const auto all = static_cast<double>(memory);
  double planning = all / 4;
  double longest = 0;
  const auto stack_up_to = [&](double placements, int planning_at_once) {
    longest = std::clamp(planning / planned_bytes / std::clamp(planning_at_once, 1, 8), least_slice, placements);
    // The model of a list's length is rough, and a slice that is cut off its end would share little.
    slice = static_cast<u64>(1.25 * longest);
    for (int colour = 0; colour < 2; ++colour) stackings[colour].height = stack_height(layer, colour, longest);
  };
  for (Stacking& stacking : stackings) stacking.repeats = true;
  stack_up_to(most_slice, threads / 8);

  const auto largest_run = [&] { return layer.runs().empty() ? 0 : run_bytes(layer, layer.runs().back()); };
  const auto share_out = [&] {
    const auto worker = [&](u32 cut) {
      pieces = cut;
      return Sizes(layer, *this).worker;
    };
    const double enough = std::max(all * 3 / 8 / threads, 1.25 * worker(most_pieces));
    for (u32 cut = 1; worker(cut) > enough;) ++cut;
    const Sizes sizes(layer, *this);
    const double planner = planned_bytes * std::min(longest, sizes.stack);
    least_memory = static_cast<u64>(planner + sizes.worker);
    planners = static_cast<int>(std::clamp<double>(planning / planner, 1, std::max(threads, 16)));
    workers = static_cast<int>(std::clamp<double>(all / 2 / sizes.worker, 1, threads));
    run_budget = static_cast<u64>(std::max(0.0, all - std::min(planners, threads) * planner - workers * sizes.worker));
    return largest_run() <= run_budget;
  };
  // Ever leaner plans, until the tiles fit.
  Stacking& heavy = stackings[scheme.heavier_colour()];
  if (!share_out() || 2 * largest_run() > run_budget || heavy.height < static_cast<u32>(scheme.width(Role::a)))
    heavy.repeats = false;
  for (int step = 0; step < 6 && !share_out(); ++step) {
    planning *= 0.8;
    stack_up_to(most_slice, threads / 8);
  }
  if (!share_out()) {
    order = JoinOrder::by_stack;
    planning = all / 4;
    stack_up_to(most_passing_slice, threads / 4);
    share_out();
  }
  if (least_memory > memory) {
    stackings = {};
    share_out();
  }

  // Keeping probes gains a few percent at most, so it takes little of a large budget.
  probe_budget = std::min({run_budget - std::min(largest_run(), run_budget), run_budget / 3, memory / 8});
  run_budget -= probe_budget;
  // A cache for half the layer's probes still beats listing each for every batch.
  probes_last = 8 * layer.all_probes() < 2 * probe_budget;
}

}  // namespace queens::split
