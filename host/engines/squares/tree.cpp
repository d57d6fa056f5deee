#include "host/engines/squares/tree.hpp"

#include "common/squares/moves.hpp"
#include "host/model/assert.hpp"

namespace queens::squares {

Roots::Roots(const Tables& tables, std::span<const u16> in_order) {
  if (tables.start.empty()) return;
  const Rules& rules = tables.rules;
  NodeWords words = tables.start;
  const Node rest(rules, words.data());
  if (pieces_left(rules, rest) == 0) {
    anchors.emplace_back();
    branches.push_back({words, 0});
  }
  for (const u16 candidate : in_order) {
    QUEENS_ASSERT(candidate < rules.candidates());
    if (!has_bit(rest.alive, candidate)) continue;
    candidates.push_back(candidate);
    branches.push_back({words, static_cast<int>(anchors.size())});
    take(rules, rest, candidate, Node(rules, branches.back().node.data()));
    Anchor& orbit = anchors.emplace_back();
    for (const Symmetry symmetry : tables.symmetries) {
      const int moved = tables.image_of(candidate, symmetry);
      if (has_bit(rest.alive, moved)) orbit.push_back(moved);
      clear_bit(rest.alive, moved);
    }
  }
}

std::vector<Branch> children_of(const Rules& rules, Branch parent, std::span<const u16> candidates) {
  std::vector<Branch> children(candidates.size(), parent);
  for (int i = 0; i < std::ssize(candidates); ++i) {
    QUEENS_ASSERT(candidates[i] < rules.candidates());
    make_child(rules, Node(rules, parent.node.data()), candidates.data(), i, Node(rules, children[i].node.data()));
  }
  return children;
}

Tree::Tree(const Tables& tables, int bound, const Division& division)
    : rules_(tables.rules), bound_(bound), roots_(tables, division.roots) {
  rules_.by_square = division.by_square;
  std::vector<std::vector<Branch>> children{roots_.branches};
  const auto branch_at = [&](Division::Child child) { return children.at(child.branching).at(child.index); };
  const auto explorer = division.branchings.empty() ? nullptr : make_explorer(tables, rules_);
  for (const auto& [parent, candidates] : division.branchings) {
    children.push_back(narrowed_children(branch_at(parent), candidates, *explorer));
  }
  for (const auto& [parts, cost] : division.units) units_.push_back({branch_at(parts.of), parts.candidates, cost});
}

// The bounds drop only what is past the goal's bound, so however they change, each child keeps its tally.
std::vector<Branch> Tree::narrowed_children(const Branch& parent, std::span<const u16> candidates,
                                            Explorer& explorer) const {
  Branch narrowed = parent;
  std::vector<u16> own_order;
  return children_of(rules_, explorer.examine(narrowed.node, bound_, own_order) > 0 ? narrowed : parent, candidates);
}

std::vector<Branch> Tree::parts_of(const Unit& unit, Explorer& explorer) const {
  return unit.parts.empty() ? std::vector{unit.branch} : narrowed_children(unit.branch, unit.parts, explorer);
}

}  // namespace queens::squares
