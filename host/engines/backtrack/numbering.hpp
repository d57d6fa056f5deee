// Cuts a search tree into units and parts without walking it.
//
// The tree is laid along a line, with about one position for each node, and a node shares its stretch evenly among its
// children. A part is a stretch of the line, and owns the small subtrees that start in it. A poor estimate of the
// tree's size makes parts uneven, but each subtree still has exactly one owner.
//
// A Tree has is_leaf(state), and children(state, visit), which calls visit on each in a fixed order.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "common/bits.hpp"
#include "host/search/search.hpp"

namespace queens::backtrack {

struct Stretch {
  Count first = 0;
  Count end = ~Count{0};
  Count length() const { return end - first; }
};

// Tests shrink the parts of large boards.
struct PartLimits {
  u64 most_nodes = u64{1} << 27;
  u64 most_units = u64{1} << 20;
};

class Numbering {
 public:
  Numbering() = default;
  Numbering(Count nodes, PartLimits limits);

  Count nodes() const { return nodes_; }
  u64 units() const { return units_; }
  u32 parts() const { return parts_; }
  // Subtrees are divided until their stretch is no longer than this.
  Count grain() const { return part_length_ / 16 + 1; }
  Stretch stretch_of(Part part) const;
  std::string fingerprint() const;

 private:
  Count nodes_ = 0;
  Count part_length_ = 1;
  u64 units_ = 1;
  u32 parts_ = 1;
  u64 stride_ = 1;
};

template <class Tree, class State>
std::vector<State> children_of(const Tree& tree, const State& state) {
  std::vector<State> children;
  children.reserve(max_side + 1);
  tree.children(state, [&](const State& child) { children.push_back(child); });
  return children;
}

// Knuth's estimate of the nodes in a tree, from one random descent. Integers keep it the same on every machine.
template <class Tree, class State>
Count probe(const Tree& tree, State state, std::mt19937_64& random) {
  Count nodes = 1;
  for (Count breadth = 1; !tree.is_leaf(state);) {
    const std::vector<State> children = children_of(tree, state);
    if (children.empty()) break;
    breadth *= children.size();
    nodes += breadth;
    state = children[random() % children.size()];
  }
  return nodes;
}
inline constexpr int probes_per_estimate = 512;

// Calls visit(state, length) for each subtree that is a leaf or no longer than `grain`, and starts within `window`.
template <class Tree, class State, class Visit>
void divide(const Tree& tree, const State& state, Stretch at, Count grain, Stretch window, const Visit& visit) {
  if (at.first >= window.end || at.end < window.first) return;
  if (at.length() <= grain || tree.is_leaf(state)) {
    if (at.first >= window.first) visit(state, at.length());
    return;
  }
  const std::vector<State> children = children_of(tree, state);
  if (children.empty()) return;
  const Count share = at.length() / children.size();
  for (const State& child : children) {
    divide(tree, child, {at.first, at.first + share}, grain, window, visit);
    at.first += share;
  }
}

}  // namespace queens::backtrack
