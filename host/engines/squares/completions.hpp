// Weighs all the placements of a finished node at once, which is what lets a search count far more of them than it
// could visit. docs/domination.md derives the sums.
#pragma once

#include <vector>

#include "host/engines/squares/tables.hpp"

namespace queens::squares {

// The least common multiple of 1 to 8, the numbers of pieces that an orbit can hold.
inline constexpr int weight_denominator = 840;

// The orbit of the candidate that a search took first, to stand for all its images. A placement with m pieces in the
// orbit has the weight size / m. If there is no such candidate the orbit is empty, and every weight 1.
using Anchor = std::vector<u16>;

// As in a Bucket.
struct Weights {
  Count weight = 0;
  Count stabilised = 0;
};

class Completions {
 public:
  explicit Completions(const Tables& tables);

  // A sum too great for a Count comes out as the greatest Count.
  Weights weigh(Node node, const Anchor& anchor) const;

 private:
  // How many cycles of a symmetry have each length, which is 1, 2 or 4.
  using Cycles = std::array<int, 5>;

  Count kept_by(Symmetry symmetry, Node node, const Anchor& anchor) const;
  Count choices(const Cycles& cycles, int pieces) const;
  Count binomial(int of, int chosen) const { return chosen > of ? 0 : binomials_[of * columns_ + chosen]; }

  const Tables& tables_;
  int columns_;
  std::vector<Count> binomials_;
};

}  // namespace queens::squares
