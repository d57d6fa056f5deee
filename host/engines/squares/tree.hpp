// The top of the search tree: its roots under symmetry, its size by sampling, and its division into units.
// All of it follows from the problem and the bound, with fixed seeds, and so is the same on every machine.
#pragma once

#include <vector>

#include "host/engines/squares/completions.hpp"
#include "host/engines/squares/explorer.hpp"

namespace queens::squares {

struct Branch {
  NodeWords node;
  int anchor = 0;  // an index into Tree::anchors
};

struct Unit {
  Branch branch;
  u64 cost = 1;   // in proportion to its sampled nodes
  u32 parts = 1;  // if more than one, its children
};

struct TreeSize {
  double nodes = 0;
  double finished = 0;
};

class Tree {
 public:
  // Samples the tree with and without branching on scarce squares, and keeps the cheaper.
  Tree(const Tables& tables, int bound);

  // From a much smaller sample, and without the scarce squares.
  static double rough_seconds(const Tables& tables, int bound);

  const Rules& rules() const { return rules_; }
  const Anchor& anchor(const Branch& branch) const { return anchors_[branch.anchor]; }
  int bound() const { return bound_; }
  TreeSize size() const { return size_; }
  double seconds() const;  // a rough guess for one core

  // Branches of bounded size that hold between them every placement within the bound, up to symmetry. There may be
  // none.
  std::vector<Unit> divide() const;

  // What each of a unit's parts searches.
  std::vector<Branch> parts_of(const Unit& unit, Explorer& explorer) const;

 private:
  Tree(const Tables& tables, int bound, bool by_square, std::size_t width);
  std::vector<int> first_candidates(Explorer& explorer) const;
  std::vector<Branch> children_of(Branch branch, Explorer& explorer) const;
  TreeSize sample(std::vector<NodeWords> level, size_t width, Explorer& explorer) const;

  const Tables* tables_;
  Rules rules_;
  int bound_;
  std::vector<Anchor> anchors_;
  std::vector<Branch> roots_;
  TreeSize size_;
};

}  // namespace queens::squares
