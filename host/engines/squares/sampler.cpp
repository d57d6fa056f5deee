#include "host/engines/squares/sampler.hpp"

#include <algorithm>
#include <random>
#include <tuple>

#include "common/squares/branch.hpp"

namespace queens::squares {
namespace {

// Every candidate of the first kind that has a piece to place. Those that the search would try first come first, since
// the roots after them then have the least to work with.
std::vector<u16> first_candidates(const Tables& tables, const Rules& rules, int bound, Explorer& explorer) {
  std::vector<u16> candidates;
  if (tables.start.empty()) return candidates;
  NodeWords words = tables.start;
  const Node node(rules, words.data());
  if (pieces_left(rules, node) == 0) return candidates;
  int kind = 0;
  while (node.left[kind] == 0) ++kind;
  for_each_bit(node.alive, kind * rules.words, (kind + 1) * rules.words,
               [&](int alive) { candidates.push_back(alive); });
  std::vector<u8> gains;
  explorer.rate(words, gains);
  std::vector<u16> order;
  explorer.examine(words, bound, order);
  for (const int child : order) gains[child] += max_gain + 1;
  std::ranges::stable_sort(candidates, std::greater{}, [&](int candidate) { return gains[candidate]; });
  return candidates;
}

}  // namespace

double seconds_for(double nodes, const Rules& rules, const Tuning& tuning) {
  const int nanoseconds = tuning.node_cost + rules.area * rules.candidate_words() / tuning.words_per_nanosecond +
                          (rules.by_square ? tuning.by_square_cost : 0);
  return nodes * nanoseconds * 1e-9;
}

Sampler::Sampler(const Tables& tables, int bound, const Tuning& tuning, const Poll& poll)
    : Sampler(tables, bound, tuning, poll, /*by_square=*/false, /*rough=*/false) {
  if (rules_.most || bound > max_bound_by_square || size_.nodes < tuning.smallest_divided) return;
  Sampler other(tables, bound, tuning, poll, /*by_square=*/true, /*rough=*/false);
  if (other.seconds() < seconds()) *this = std::move(other);
}

double Sampler::rough_seconds(const Tables& tables, int bound, const Tuning& tuning, const Poll& poll) {
  return Sampler(tables, bound, tuning, poll, /*by_square=*/false, /*rough=*/true).seconds();
}

Sampler::Sampler(const Tables& tables, int bound, const Tuning& tuning, const Poll& poll, bool by_square, bool rough)
    : tables_(&tables), tuning_(&tuning), poll_(&poll), rules_(tables.rules), bound_(bound), roots_(tables, {}) {
  rules_.by_square = by_square;
  const auto explorer = make_explorer(tables, rules_);
  roots_ = Roots(tables, first_candidates(tables, rules_, bound, *explorer));
  std::vector<NodeWords> level;
  level.reserve(roots_.branches.size());
  for (const Branch& root : roots_.branches) level.push_back(root.node);
  size_ = sample(level, rough ? tuning.rough_sample_width : tuning.first_sample_width, *explorer);
  if (!rough && size_.nodes > tuning.worth_a_second_sample) {
    size_ = sample(std::move(level), tuning.second_sample_width, *explorer);
  }
}

// Goes down a level at a time, keeping at most `width` children spread evenly over all that there are, each of which
// stands for its share of them. That is exact for a narrow tree, and steadier than single random paths for a wide one.
Sampler::TreeSize Sampler::sample(std::vector<NodeWords> level, size_t width, Explorer& explorer) const {
  std::minstd_rand random(1);
  std::vector<std::vector<u16>> orders;
  TreeSize size;
  for (double share = 1; !level.empty();) {
    (*poll_)();
    orders.resize(level.size());
    size_t children = 0;
    for (size_t i = 0; i < level.size(); ++i) {
      if (explorer.examine(level[i], bound_, orders[i]) == finished) size.finished += share;
      size.nodes += share;
      children += orders[i].size();
    }
    const size_t kept = std::min(width, children);
    std::vector<NodeWords> next(kept, NodeWords(rules_.node_words()));
    for (size_t i = 0, parent = 0, before = 0; i < kept; ++i) {
      const size_t chosen = (i * children + (kept == children ? 0 : random() % children)) / kept;
      while (chosen >= before + orders[parent].size()) before += orders[parent++].size();
      make_child(rules_, Node(rules_, level[parent].data()), orders[parent].data(), static_cast<int>(chosen - before),
                 Node(rules_, next[i].data()));
    }
    if (kept > 0) share = std::min(1e100, share * static_cast<double>(children) / static_cast<double>(kept));
    level = std::move(next);
  }
  return size;
}

// Splits the largest branch again and again, for as long as sampling the pieces stays cheap.
Division Sampler::divide() const {
  struct Sampled {
    double nodes;
    std::vector<u16> path;
    Division::Child place;
    Branch branch;
  };
  constexpr double greatest_total_cost = 0x1p40;
  const auto whole = [](double nodes) { return static_cast<u64>(std::min(nodes, 0x1p63)); };
  const auto by_size = [](const Sampled& item) { return std::tie(item.nodes, item.path); };
  Division division{roots_.candidates, {}, {}, rules_.by_square, whole(size_.nodes), whole(size_.finished)};
  const auto explorer = make_explorer(*tables_, rules_);
  std::vector<Sampled> heap;
  double samples_left = std::min(tuning_->most_samples, size_.nodes / tuning_->nodes_per_sample);
  const auto add = [&](std::vector<Branch> branches, std::vector<u16> path) {
    path.push_back(0);
    for (u32 index = 0; index < branches.size(); ++index, ++path.back()) {
      --samples_left;
      const TreeSize size = sample({branches[index].node}, tuning_->unit_sample_width, *explorer);
      if (size.nodes == 1 && size.finished == 0) continue;
      heap.push_back(
          {size.nodes, path, {static_cast<u32>(division.branchings.size()), index}, std::move(branches[index])});
      std::ranges::push_heap(heap, {}, by_size);
    }
  };
  add(roots_.branches, {});
  std::vector<u16> order;
  while (samples_left > 0 && !heap.empty() && heap.front().nodes > tuning_->smallest_divided) {
    std::ranges::pop_heap(heap, {}, by_size);
    Sampled largest = std::move(heap.back());
    heap.pop_back();
    explorer->examine(largest.branch.node, bound_, order);
    division.branchings.push_back({largest.place, order});
    add(children_of(rules_, std::move(largest.branch), order), std::move(largest.path));
  }

  // In the search's own order, the best placements tend to come first.
  std::ranges::sort(heap, {}, &Sampled::path);
  double total = 0;
  for (const Sampled& item : heap) total += item.nodes;
  const double largest_whole =
      std::clamp(total / tuning_->wanted_parts, tuning_->smallest_divided, tuning_->largest_part);
  for (Sampled& item : heap) {
    if (item.nodes <= largest_whole || explorer->examine(item.branch.node, bound_, order) < 2) order.clear();
    const double cost = item.nodes * std::min(1.0, greatest_total_cost / total);
    division.units.push_back({{item.place, order}, static_cast<u64>(cost) + 1});
  }
  return division;
}

}  // namespace queens::squares
