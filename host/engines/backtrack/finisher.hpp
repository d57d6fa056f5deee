// Finishes prefixes on one CPU thread, with a node in each SIMD lane.
//
// Nodes wait on a stack for each level. A pass takes a batch off one stack, gives each node its next child, and packs
// the parents that have more children and the children that are alive. So every lane works and no branch depends on a
// node. The deepest full stack goes first, which keeps all of them small.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/backtrack.hpp"
#include "host/search/search.hpp"

namespace queens::backtrack {

// A solution of a layout: the column on some levels, in 5 bits, the first level highest.
using Path = u64;
inline constexpr int path_bits = 5;
inline constexpr int deepest_path = 13;  // levels

class Finisher {
 public:
  Finisher();
  ~Finisher();

  // The ways to complete the nodes. Meaningless once `control` is cancelled.
  Count count(const Layout& layout, std::span<const Node> nodes, const Control& control);

  // Appends every solution, in no order, with the columns of the `levels` levels before the last. There must be that
  // many, from 1 to deepest_path - 1, and as many columns as levels in all. `control` may be null.
  void collect(const Layout& layout, int levels, std::vector<Path>& paths, const Control* control);

  struct Stacks;

 private:
  std::unique_ptr<Stacks> stacks_;
};

}  // namespace queens::backtrack
