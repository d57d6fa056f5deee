#include "host/engines/cliques/sweep.hpp"

#include <algorithm>
#include <bit>

#include "host/engines/cliques/saturating.hpp"
#include "host/model/assert.hpp"

namespace queens::cliques {
namespace {

// One vertex of the sweep. A later vertex holds a bit of the state from when it can first be attacked.
struct SweepStep {
  u64 own = 0;
  u64 attacked = 0;
  int fewest = 0;  // pieces so far, from which the rest can still reach the weight
  int most = 0;
};

std::optional<std::vector<SweepStep>> steps_of(const Graph& graph, Size size, const VertexSet& set, int weight) {
  std::vector<int> order;
  for (int at = 0; at < size.rows * size.columns; ++at) {
    const int vertex = size.rows >= size.columns ? at : at % size.rows * size.columns + at / size.rows;
    if (holds(set, vertex)) order.push_back(vertex);
  }
  std::vector<SweepStep> found;
  std::vector<u64> bit_of(graph.clashes.size());
  u64 free_bits = ~u64{0};
  VertexSet done{};
  VertexSet later = set;
  for (const int vertex : order) {
    erase(later, vertex);
    insert(done, vertex);
    SweepStep step{bit_of[vertex], 0, std::max(0, weight - graph.room(later, weight).weight),
                   std::min(weight, graph.room(done, weight).weight)};
    for (const int other : order) {
      if (!holds(later, other) || !holds(graph.clashes[vertex], other)) continue;
      if (bit_of[other] == 0 && free_bits == 0) return {};
      if (bit_of[other] == 0) free_bits ^= bit_of[other] = lowest_bit(free_bits);
      step.attacked |= bit_of[other];
    }
    free_bits |= step.own;
    found.push_back(step);
  }
  return found;
}

// The states after a step, each with its placements from `fewest` pieces to `most`.
struct States {
  int fewest = 0;
  int most = 0;
  std::vector<u64> attacked;
  std::vector<Count> placements;
  std::vector<u32> places;  // a hash table of indices, plus one

  size_t width() const { return std::max(0, most - fewest + 1); }

  void reset(const SweepStep& step, size_t capacity) {
    fewest = step.fewest;
    most = step.most;
    attacked.clear();
    placements.clear();
    places.assign(std::bit_ceil(2 * capacity + 2), 0);
  }

  // Adds the placements of an earlier state, with `more` pieces each.
  void add(u64 state, const States& earlier, size_t index, int more) {
    const Count* const from = earlier.placements.data() + index * earlier.width();
    int pieces = std::max(fewest, earlier.fewest + more);
    const int last = std::min(most, earlier.most + more);
    while (pieces <= last && from[pieces - more - earlier.fewest] == 0) ++pieces;
    if (pieces > last) return;
    Count* const to = placements_of(state);
    for (; pieces <= last; ++pieces) add_to(to[pieces - fewest], from[pieces - more - earlier.fewest]);
  }

  Count* placements_of(u64 state) {
    size_t at = state * 0x9e3779b97f4a7c15 >> std::countl_zero(u64{places.size() - 1});
    while (places[at] != 0 && attacked[places[at] - 1] != state) at = (at + 1) & (places.size() - 1);
    if (places[at] == 0) {
      attacked.push_back(state);
      placements.resize(placements.size() + width());
      places[at] = static_cast<u32>(attacked.size());
    }
    return &placements[(places[at] - 1) * width()];
  }
};

}  // namespace

std::optional<Count> count_by_sweep(const Graph& graph, Size size, const VertexSet& set, int weight, u64 memory,
                                    const Control& control) {
  QUEENS_ASSERT(graph.all_weigh_one);
  if (weight < 0) return 0;
  const auto all_steps = steps_of(graph, size, set, weight);
  if (!all_steps) return {};
  States now{.attacked = {0}, .placements = {1}};
  States next;
  for (const SweepStep& step : *all_steps) {
    // The states at most double. There are two generations, and a vector that grows has room to spare.
    const size_t capacity = 2 * now.attacked.size();
    if (3 * capacity * (now.width() + 2) * sizeof(Count) > memory || capacity > 1U << 30) return {};
    next.reset(step, capacity);
    for (size_t index = 0; index < now.attacked.size(); ++index) {
      if (index % 65536 == 0 && control.cancelled()) return {};
      const u64 state = now.attacked[index];
      next.add(state & ~step.own, now, index, 0);
      if ((state & step.own) == 0) next.add(state | step.attacked, now, index, 1);
    }
    std::swap(now, next);
    control.count_work(now.attacked.size());
  }
  return now.attacked.empty() || now.most != weight ? 0 : exact(now.placements.back());
}

}  // namespace queens::cliques
