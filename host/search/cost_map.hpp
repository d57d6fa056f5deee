// Lays a search's parts along a line by cost. Chunks, shards, progress and samples are all lengths on that line.
#pragma once

#include <vector>

#include "host/search/part_set.hpp"

namespace queens {

class CostMap {
 public:
  CostMap(const Search& search, std::uint64_t units, const Poll& poll = [] {});

  double total() const { return static_cast<double>(marks_.back()); }
  // A unit's parts share its cost equally.
  double before(Part part) const;
  double of(Span span) const { return before(span.end) - before(span.begin); }
  double of(const Spans& spans) const;
  // The part that covers this point of the line; past its end, the end of the last unit.
  Part at(double cost) const;
  // From `begin`, at least one part and otherwise at most `cost`.
  Span reach(Part begin, double cost) const;
  // The same in whole batches: the same parts of all the units of begin's batch, or several batches with all theirs.
  Spans reach_in_batches(Part begin, double cost) const;

  // Partitions the units, alike on every machine.
  std::vector<Spans> shards(int count, const Poll& poll = [] {}) const;

 private:
  struct Place {
    std::uint64_t unit;
    std::uint64_t before;
    std::uint64_t cost;
  };
  Place place_of(std::uint64_t unit) const;
  Place place_at(std::uint64_t cost) const;
  std::uint64_t group_size(std::uint64_t group) const;

  const Search& search_;
  std::uint64_t units_;
  std::uint64_t stride_;              // units in a group
  bool sampled_;                      // too many units to ask each its cost: those of a group count alike
  std::vector<std::uint64_t> marks_;  // the cost before each group, then the total
};

}  // namespace queens
