// The stack of nodes that wait for their relaxation: all that differs between the CPU and the GPU.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/lines/node.hpp"

namespace queens::lines {

class Frontier {
 public:
  virtual ~Frontier() = default;

  // How many roots it would like now. None while it has enough nodes for a full step.
  virtual std::size_t wanted_nodes() const = 0;
  // Each must be settled, and no leaf.
  virtual void push(std::span<const Node> roots) = 0;
  virtual std::size_t size() const = 0;
  // To call nodes() more often than this would slow the search.
  virtual int steps_between_looks() const = 0;
  virtual std::span<const Node> nodes() = 0;
  virtual void clear() = 0;
  // Replaces the topmost nodes by their children, apart from the leaves, which it appends to `leaves`. Returns how
  // many it relaxed.
  virtual std::size_t step(int bound, std::vector<Node>& leaves) = 0;
};

}  // namespace queens::lines
