// The CPU's gains: a byte per candidate, zero at first. The two halves of each word of candidates lie in two separate
// arrays, so that the low and the high four bits of a sum of Tables::nibbles each land in one piece, at any vector
// width.
#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "host/engines/squares/tables.hpp"

namespace queens::squares {

class GainBytes {
 public:
  explicit GainBytes(const Tables& tables)
      : half_(tables.nibble_stride + widest_vector), bytes_(hwy::AllocateAligned<u8>(2 * half_)) {
    std::fill_n(bytes_.get(), 2 * half_, 0);
  }

  const u8* address(u32 candidate) const {
    return bytes_.get() + (candidate / half_word % 2) * half_ + candidate / 64 * half_word + candidate % half_word;
  }
  int of(int candidate) const { return *address(candidate); }

 protected:
  int half_;  // from one array to the other
  hwy::AlignedFreeUniquePtr<u8[]> bytes_;
};

}  // namespace queens::squares
