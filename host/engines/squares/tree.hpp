// The top of the search tree, rebuilt from its division: the roots under symmetry, and the units.
#pragma once

#include <span>
#include <vector>

#include "host/engines/squares/completions.hpp"
#include "host/engines/squares/division.hpp"
#include "host/engines/squares/explorer.hpp"

namespace queens::squares {

struct Branch {
  NodeWords node;
  int anchor = 0;  // an index into Roots::anchors
};

// As Division::roots describes.
struct Roots {
  // Passes over a candidate whose orbit has a root already.
  Roots(const Tables& tables, std::span<const u16> in_order);

  std::vector<u16> candidates;
  std::vector<Branch> branches;
  std::vector<Anchor> anchors;
};

std::vector<Branch> children_of(const Rules& rules, Branch parent, std::span<const u16> candidates);

class Tree {
 public:
  struct Unit {
    Branch branch;
    std::vector<u16> parts;  // as in the division
    u64 cost = 1;
  };

  Tree(const Tables& tables, int bound, const Division& division);

  const Rules& rules() const { return rules_; }
  const Anchor& anchor(const Branch& branch) const { return roots_.anchors[branch.anchor]; }
  const std::vector<Unit>& units() const { return units_; }

  // What each of a unit's parts searches.
  std::vector<Branch> parts_of(const Unit& unit, Explorer& explorer) const;

 private:
  std::vector<Branch> narrowed_children(const Branch& parent, std::span<const u16> candidates,
                                        Explorer& explorer) const;

  Rules rules_;
  int bound_;
  Roots roots_;
  std::vector<Unit> units_;
};

}  // namespace queens::squares
