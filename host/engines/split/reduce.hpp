// Multiplies the two colours' counts out on the CPU. Cells lie scattered over the planes, so four products' planes are
// first interleaved, and one load then serves them all.
#pragma once

#include <memory>
#include <span>

#include "host/engines/split/buffer.hpp"
#include "host/engines/split/work.hpp"
#include "queens/count_type.hpp"

namespace queens::split {

// One colour's counts, by cell. Null stands for a plane of zeros.
using Plane = std::shared_ptr<u32>;

// Reuses the planes that have been let go of, the latest first, since that may still be in cache. It must outlive them.
class PlanePool {
 public:
  // The size is a multiple of Rectangle::pitch_unit.
  Plane zeros(size_t size);

 private:
  std::vector<std::unique_ptr<Buffer<u32>>> buffers_;
  std::vector<Buffer<u32>*> spare_;
};

class Multiplier {
 public:
  static constexpr size_t capacity = 4;

  // Adds the weighted sum of the products of `own` with the sum of the partners to `total`, by the next flush at the
  // latest. Both throw std::overflow_error if a sum of partners passes 32 bits.
  void add(const Plane& own, std::span<const Plane> partners, const std::array<u32, cell_classes>& weights,
           Count& total, const Columns& columns);
  void flush(const Columns& columns);

  // For each waiting product, the planes of one colour that add up to its factor.
  using Factors = std::array<std::vector<Plane>, capacity>;

 private:
  struct Waiting {
    std::array<u32, cell_classes> weights;
    Count* total;
  };
  std::vector<Waiting> waiting_;
  std::array<Factors, 2> factors_;  // by colour
  std::array<Buffer<u32>, 2> interleaved_;
};

}  // namespace queens::split
