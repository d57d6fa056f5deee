// A partial result. One type serves every method, so the runner can combine, store and compare them all alike.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "queens/board.hpp"
#include "queens/count_type.hpp"

namespace queens {

// Throws InputError past 128 bits.
Count checked_sum(Count one, Count other);

// The placements found with one score. Weights are in the search's common denominator.
struct Bucket {
  Count weight = 0;               // sums to the number of placements
  Count stabilised = 0;           // weight x stabiliser size, which sums to classes x the group's order
  std::vector<Placement> boards;  // the least canonical images, in order, without repeats
  friend bool operator==(const Bucket&, const Bucket&) = default;
};

// What a search is after. A lower score is better, and a plain count gives every placement the score 0.
struct Goal {
  enum class Kind {
    all,    // every placement within the bound
    best,   // those with the lowest score; the bound tightens as better ones turn up
    first,  // the tally of the lowest-numbered part that has any within the bound
  };
  Kind kind = Kind::all;
  int bound = 0;           // the worst score of interest
  std::size_t boards = 0;  // how many boards a bucket keeps
};

struct Tally {
  int bound = 0;  // exact for every score up to this one, and silent about the rest
  std::map<int, Bucket> by_score;

  // A plain count.
  static Tally of(Count weight);
  Count weight() const;
  std::size_t boards() const;

  // Combines in any order to the same result.
  void add(const Tally& other, const Goal& goal);
  void tighten(int new_bound);

  friend bool operator==(const Tally&, const Tally&) = default;
};

// Adds the next part to its unit's tally. Of a search for one witness, the first part that has any stands for the unit.
void fold(Tally& unit, const Tally& part, const Goal& goal);

// Whether two tallies of the same work say the same, as far as both bounds reach.
bool agree(const Tally& one, const Tally& other, const Goal& goal);

// For messages.
std::string describe(const Tally& tally);

}  // namespace queens
