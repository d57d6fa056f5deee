// Multiplies the two colours' counts out on the CPU. Cells lie scattered over the planes, so four terms' planes are
// first interleaved, and one load then serves them all.
#pragma once

#include <span>

#include "host/engines/split/work.hpp"
#include "queens/count_type.hpp"

namespace queens::split {

// One colour's counts, by cell.
class Plane {
 public:
  void clear(size_t size) {
    rows_.assign(size / Rectangle::pitch_unit, {});
    hits = 0;
  }
  std::span<u32> counts() { return {reinterpret_cast<u32*>(rows_.data()), rows_.size() * Rectangle::pitch_unit}; }
  void add(Plane& other);

  u64 hits = 0;  // the sum of the counts, unless one wrapped

 private:
  struct alignas(64) Row {
    std::array<u32, Rectangle::pitch_unit> counts;
  };
  std::vector<Row> rows_;
};

class TermBatch {
 public:
  static constexpr int capacity = 4;

  // The plane to fill for the next term.
  Plane& next(int colour) { return planes_[colour][size_]; }
  // Returns whether the batch is now full.
  bool push(const Term& term);
  // The weighted subtotal. Empties the batch.
  Count multiply_out(const Columns& columns);

 private:
  std::array<std::array<Plane, capacity>, 2> planes_;
  std::array<Plane, 2> stacked_;
  std::array<Term, capacity> terms_;
  int size_ = 0;
};

}  // namespace queens::split
