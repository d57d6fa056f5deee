// Numbers the units of a count: by layer, then by run, so that a stretch of units reuses its lists.
#pragma once

#include <deque>

#include "host/engines/split/layer.hpp"

namespace queens::split {

// The board that the layers count: the same solutions, with more squares closed or transposed.
Problem restated(Problem problem);

class Numbering {
 public:
  struct Unit {
    const Layer& layer;
    const Layer::Run& run;
    u32 index;  // within the run
  };

  Numbering(const Problem& problem, const Division& division);

  const Problem& problem() const { return problem_; }
  const std::deque<Layer>& layers() const { return layers_; }
  u64 units() const { return units_; }
  Unit locate(u64 unit) const;
  // The units around this one that are best done together.
  Units batch(u64 unit) const;
  // The side of a square that holds any quarter.
  int quarter_side() const { return lines_of_parity(problem_.size, 0); }

 private:
  struct Start {
    u64 unit;
    const Layer* layer;
    const Layer::Run* run;
  };

  Problem problem_;
  std::deque<Layer> layers_;
  std::vector<Start> starts_;
  u64 units_ = 0;
};

}  // namespace queens::split
