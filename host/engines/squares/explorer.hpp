// The search on one CPU thread, compiled for each SIMD target.
#pragma once

#include <memory>
#include <vector>

#include "host/engines/squares/recorder.hpp"
#include "host/engines/squares/tables.hpp"
#include "host/search/search.hpp"

namespace queens::squares {

class Explorer {
 public:
  virtual ~Explorer() = default;

  // examine() of common/squares/branch.hpp. `order` ends up with a candidate for each child.
  virtual int examine(NodeWords& node, int bound, std::vector<u16>& order) = 0;

  // Writes the gain of each alive candidate at its own index.
  virtual void rate(NodeWords& node, std::vector<u8>& gains) = 0;

  // Records all of the node's placements that are within the recorder's bound. False if it was cancelled.
  virtual bool search(const NodeWords& node, Recorder& recorder, const Control& control) = 0;
};

// `rules` is the tables' own, with a choice of `by_square`.
std::unique_ptr<Explorer> make_explorer(const Tables& tables, const Rules& rules);

}  // namespace queens::squares
