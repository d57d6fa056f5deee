#include "host/engines/squares/tree.hpp"

#include <algorithm>
#include <random>
#include <tuple>

#include "common/squares/branch.hpp"

namespace queens::squares {
namespace {

// Changing any of these renumbers the units, and so needs a new version in the plan's fingerprint.
constexpr size_t rough_sample_width = 24;
constexpr size_t first_sample_width = 128;
constexpr size_t second_sample_width = 1024;
constexpr double worth_a_second_sample = 1e6;  // nodes
constexpr size_t unit_sample_width = 8;
constexpr double nodes_per_sample = 4000;  // of the whole tree, so that sampling costs about 1% of searching
constexpr double most_samples = 32768;
constexpr double smallest_divided = 10'000;  // nodes: about a millisecond
constexpr double largest_part = 4e6;         // a second or so
constexpr double greatest_total_cost = 0x1p40;

}  // namespace

Tree::Tree(const Tables& tables, int bound) : Tree(tables, bound, false, first_sample_width) {
  if (rules_.most || bound > max_bound_by_square || size_.nodes < smallest_divided) return;
  Tree other(tables, bound, true, first_sample_width);
  if (other.seconds() < seconds()) *this = std::move(other);
}

double Tree::rough_seconds(const Tables& tables, int bound) {
  return Tree(tables, bound, false, rough_sample_width).seconds();
}

// Root i takes one candidate of orbit i, and none from the orbits before it.
Tree::Tree(const Tables& tables, int bound, bool by_square, size_t width)
    : tables_(&tables), rules_(tables.rules), bound_(bound) {
  rules_.by_square = by_square;
  if (tables.start.empty()) return;
  const auto explorer = make_explorer(tables, rules_);
  NodeWords words = tables.start;
  const Node rest(rules_, words.data());
  if (pieces_left(rules_, rest) == 0) {
    anchors_.emplace_back();
    roots_.push_back({words, 0});
  }
  for (const int candidate : first_candidates(*explorer)) {
    if (!has_bit(rest.alive, candidate)) continue;
    roots_.push_back({words, static_cast<int>(anchors_.size())});
    take(rules_, rest, candidate, Node(rules_, roots_.back().node.data()));
    Anchor& orbit = anchors_.emplace_back();
    for (const Symmetry symmetry : tables.symmetries) {
      const int moved = tables.image_of(candidate, symmetry);
      if (has_bit(rest.alive, moved)) orbit.push_back(moved);
      clear_bit(rest.alive, moved);
    }
  }
  std::vector<NodeWords> level;
  level.reserve(roots_.size());
  for (const Branch& root : roots_) level.push_back(root.node);
  size_ = sample(level, width, *explorer);
  if (width == first_sample_width && size_.nodes > worth_a_second_sample)
    size_ = sample(std::move(level), second_sample_width, *explorer);
}

// Every candidate of the first kind that has a piece to place. Those that the search would try first come first, since
// the roots after them then have the least to work with.
std::vector<int> Tree::first_candidates(Explorer& explorer) const {
  NodeWords words = tables_->start;
  const Node node(rules_, words.data());
  std::vector<int> candidates;
  if (pieces_left(rules_, node) == 0) return candidates;
  int kind = 0;
  while (node.left[kind] == 0) ++kind;
  for_each_bit(node.alive, kind * rules_.words, (kind + 1) * rules_.words,
               [&](int alive) { candidates.push_back(alive); });
  std::vector<u8> gains;
  explorer.rate(words, gains);
  std::vector<u16> order;
  explorer.examine(words, bound_, order);
  for (const int child : order) gains[child] += max_gain + 1;
  std::ranges::stable_sort(candidates, std::greater{}, [&](int candidate) { return gains[candidate]; });
  return candidates;
}

// Goes down a level at a time, keeping at most `width` children spread evenly over all that there are, each of which
// stands for its share of them. That is exact for a narrow tree, and steadier than single random paths for a wide one.
TreeSize Tree::sample(std::vector<NodeWords> level, size_t width, Explorer& explorer) const {
  std::minstd_rand random(1);
  std::vector<std::vector<u16>> orders;
  TreeSize size;
  for (double share = 1; !level.empty();) {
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

double Tree::seconds() const {
  const int nanoseconds = 60 + rules_.area * rules_.candidate_words() / 32 + (rules_.by_square ? 60 : 0);
  return size_.nodes * nanoseconds * 1e-9;
}

std::vector<Branch> Tree::children_of(Branch branch, Explorer& explorer) const {
  std::vector<u16> order;
  explorer.examine(branch.node, bound_, order);
  std::vector<Branch> children(order.size(), branch);
  for (int i = 0; i < std::ssize(order); ++i) {
    make_child(rules_, Node(rules_, branch.node.data()), order.data(), i, Node(rules_, children[i].node.data()));
  }
  return children;
}

// Splits the largest branch again and again, for as long as sampling the pieces stays cheap.
std::vector<Unit> Tree::divide() const {
  struct Sampled {
    double nodes;
    std::vector<u16> path;
    Branch branch;
  };
  const auto explorer = make_explorer(*tables_, rules_);
  std::vector<Sampled> heap;
  double samples_left = std::min(most_samples, size_.nodes / nodes_per_sample);
  const auto add = [&](std::vector<Branch> branches, std::vector<u16> path) {
    path.push_back(0);
    for (Branch& branch : branches) {
      --samples_left;
      ++path.back();
      const TreeSize size = sample({branch.node}, unit_sample_width, *explorer);
      if (size.nodes == 1 && size.finished == 0) continue;
      heap.push_back({size.nodes, path, std::move(branch)});
      std::ranges::push_heap(heap, {}, [](const Sampled& item) { return std::tie(item.nodes, item.path); });
    }
  };
  add(roots_, {});
  while (samples_left > 0 && !heap.empty() && heap.front().nodes > smallest_divided) {
    std::ranges::pop_heap(heap, {}, [](const Sampled& item) { return std::tie(item.nodes, item.path); });
    Sampled largest = std::move(heap.back());
    heap.pop_back();
    add(children_of(std::move(largest.branch), *explorer), std::move(largest.path));
  }

  // In the search's own order, the best placements tend to come first.
  std::ranges::sort(heap, {}, &Sampled::path);
  double total = 0;
  for (const Sampled& item : heap) total += item.nodes;
  const double largest_whole = std::clamp(total / 512, smallest_divided, largest_part);
  std::vector<Unit> units;
  std::vector<u16> order;
  for (Sampled& item : heap) {
    NodeWords node = item.branch.node;
    const int children = item.nodes > largest_whole ? explorer->examine(node, bound_, order) : 1;
    const double cost = item.nodes * std::min(1.0, greatest_total_cost / total);
    units.push_back({std::move(item.branch), static_cast<u64>(cost) + 1, static_cast<u32>(children)});
  }
  return units;
}

std::vector<Branch> Tree::parts_of(const Unit& unit, Explorer& explorer) const {
  return unit.parts == 1 ? std::vector{unit.branch} : children_of(unit.branch, explorer);
}

}  // namespace queens::squares
