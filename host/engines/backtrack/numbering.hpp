// Cuts a search tree into units and parts without walking it.
//
// The tree is laid along a line, with about one position for each node, and a node shares its stretch evenly among its
// children. A part is a stretch of the line, and owns the small subtrees that start in it. A poor estimate of the
// tree's size makes parts uneven, but each subtree still has exactly one owner.
//
// A Tree has is_leaf(state), and children(state, visit), which calls visit on each in a fixed order.
#pragma once

#include <array>
#include <optional>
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

// What the main search chooses first.
enum class Opening {
  cross,      // the queens on the central lines
  none,       // nothing: it starts with the rows that hold queens
  top_queen,  // the column of the top queen, once the whole solution is slid up to the top row
};

// The choices that fix a search's units and parts. Journals store it, so its meaning never changes.
struct Division {
  Count nodes = 1;  // the length of the line
  u64 units = 1;
  u32 parts = 1;                         // in each unit
  u64 stride = 1;                        // from one unit's place on the line to the next one's, in units
  Count grain = 1;                       // subtrees are divided until their stretch is no longer than this
  std::array<Count, 5> layout_length{};  // on the line, by the number of queens in the opening
  Opening opening = Opening::cross;

  Count part_length() const { return (nodes + Count{units} * parts - 1) / (Count{units} * parts); }
  Stretch stretch_of(Part part) const;
};

// Free to change: no stored work depends on it.
struct Tuning {
  u64 most_nodes = u64{1} << 27;  // in a part
  u64 most_units = u64{1} << 20;
  // Enough parts to keep many cores busy, while each is worth handing out.
  u64 wanted_parts = 4096;
  u64 least_nodes = 1 << 16;
  int subtrees_per_part = 16;
  int probes = 512;             // for an estimate
  int layout_overhead = 500;    // setting a layout up costs about as much as this many nodes
  int symmetric_node_cost = 4;  // in nodes of the main search
  int few_queens = 6;           // with no more, setting up the cross's many layouts costs more than its symmetry saves
  std::optional<Opening> opening;  // for tests
};

// Cuts a line of this length. The caller fills in the layouts' lengths, if its tree has layouts.
Division divide_line(Count nodes, const Tuning& tuning);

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

// Calls visit(state, length) for each subtree that is a leaf or no longer than `grain`, and starts within `window`.
template <class Tree, class State, class Visit>
void for_each_subtree(const Tree& tree, const State& state, Stretch at, Count grain, Stretch window,
                      const Visit& visit) {
  if (at.first >= window.end || at.end < window.first) return;
  if (at.length() <= grain || tree.is_leaf(state)) {
    if (at.first >= window.first) visit(state, at.length());
    return;
  }
  const std::vector<State> children = children_of(tree, state);
  if (children.empty()) return;
  const Count share = at.length() / children.size();
  for (const State& child : children) {
    for_each_subtree(tree, child, {at.first, at.first + share}, grain, window, visit);
    at.first += share;
  }
}

}  // namespace queens::backtrack
