// A local search on a restricted board. Each move puts a queen on an empty row or column and evicts those who attack
// her. Lines grow heavier while they stay empty, and the move that leaves the least weight empty is made.
#pragma once

#include "host/engines/solve/candidates.hpp"

namespace queens::solving {

class Evictions {
 public:
  Evictions(const Candidates& candidates, Dice& dice);

  // Goes on from where it stopped. Whether it has a solution.
  bool run(int moves);
  std::vector<int> columns() const;

 private:
  static constexpr int none = -1;

  std::int64_t weight_of(int candidate) const;
  int best_on(int line) const;
  void put(int candidate);

  const Candidates& candidates_;
  Dice& dice_;
  std::vector<std::vector<int>> on_line_;  // a row's or a column's candidates
  std::vector<int> queens_;                // by line: a candidate, or none
  std::vector<int> empty_;                 // rows and columns
  std::vector<std::int64_t> weights_;      // by row and column
  std::vector<u64> evicted_;               // by candidate: when
  u64 now_ = 1;
};

}  // namespace queens::solving
