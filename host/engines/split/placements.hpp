// Lists a quarter's placements, group by group, by pairing placements of its upper and lower rows. That costs a few
// branch-free tests a placement, where a search would mispredict at every step.
#pragma once

#include <span>
#include <vector>

#include "common/quarter.hpp"

namespace queens::split {

struct QuarterPlacement {
  DiagonalSet diagonals;
  ColumnCode columns;
};

class PlacementLister {
 public:
  PlacementLister(const QuarterRows& rows, int width);

  // Valid until the next call.
  std::span<const QuarterPlacement> list(LineSet columns);

 private:
  // The placements of some of the rows, sorted by the columns that they take.
  struct Half {
    int queens = 0;
    std::vector<QuarterPlacement> placements;
    std::vector<u32> starts;

    Half(const QuarterRows& rows, int first, int end, int width);
    std::span<const QuarterPlacement> on(LineSet columns) const {
      return {placements.data() + starts[columns], placements.data() + starts[columns + 1]};
    }
  };

  void pair_up(LineSet upper, LineSet lower, LineSet undecided, int wanted);

  Half upper_;
  Half lower_;
  std::vector<QuarterPlacement> found_;
  size_t count_ = 0;
};

}  // namespace queens::split
