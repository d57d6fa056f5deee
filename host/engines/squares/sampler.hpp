// Sizes the search tree by sampling, and divides it into units. Its seeds are fixed, so that shards on different
// machines reach the same recipe.
#pragma once

#include <vector>

#include "host/engines/squares/tree.hpp"

namespace queens::squares {

// A rough guess for one core.
double seconds_for(double nodes, const Rules& rules, const Tuning& tuning);

// Keeps references to its arguments.
class Sampler {
 public:
  // Samples the tree with and without branching on scarce squares, and keeps the cheaper.
  Sampler(const Tables& tables, int bound, const Tuning& tuning, const Poll& poll);

  // From a much smaller sample, and without the scarce squares.
  static double rough_seconds(const Tables& tables, int bound, const Tuning& tuning, const Poll& poll);

  int bound() const { return bound_; }
  double seconds() const { return seconds_for(size_.nodes, rules_, *tuning_); }

  // Units of bounded size that hold between them every placement within the bound, up to symmetry. There may be none.
  Division divide() const;

 private:
  struct TreeSize {
    double nodes = 0;
    double finished = 0;
  };

  Sampler(const Tables& tables, int bound, const Tuning& tuning, const Poll& poll, bool by_square, bool rough);
  TreeSize sample(std::vector<NodeWords> level, size_t width, Explorer& explorer) const;

  const Tables* tables_;
  const Tuning* tuning_;
  const Poll* poll_;
  Rules rules_;
  int bound_;
  Roots roots_;
  TreeSize size_;
};

}  // namespace queens::squares
