// Sets of parts as ranges, so that their size follows the work in flight and not the number of units.
#pragma once

#include <map>
#include <vector>

#include "host/search/search.hpp"

namespace queens {

// From `begin` up to but not including `end`. The end of a unit is written as part 0 of the next.
struct Span {
  Part begin;
  Part end;
  friend bool operator==(const Span&, const Span&) = default;
};
using Spans = std::vector<Span>;

constexpr Span whole_units(std::uint64_t first, std::uint64_t end) { return {{first, 0}, {end, 0}}; }

// `parts` is how many its unit has.
constexpr Part part_after(Part part, std::uint32_t parts) {
  return part.index + 1 < parts ? Part{part.unit, part.index + 1} : Part{part.unit + 1, 0};
}

// Moves parts from the front of `spans` to the end of `parts`, until that holds `most`.
void expand(const Search& search, Spans& spans, std::size_t most, std::vector<Part>& parts);

class PartSet {
 public:
  bool empty() const { return begin_by_end_.empty(); }
  Span front() const { return {begin_by_end_.begin()->second, begin_by_end_.begin()->first}; }
  Spans spans() const;
  Spans within(const Spans& spans) const;

  // None of the span may be in the set already.
  void insert(Span span);
  // Removes a span that lies wholly in the set. Otherwise it changes nothing and returns false.
  bool erase(Span span);
  void erase_from(Part part);

 private:
  // Work leaves from the front of a range, which then changes a value and not a key.
  std::map<Part, Part> begin_by_end_;
};

}  // namespace queens
