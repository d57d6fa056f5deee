// Drops the entries of a list whose masks have any of some bits. Joins sieve their probes, and the planner its
// placements.
#pragma once

#include <array>
#include <memory>

#include "common/bits.hpp"

namespace queens::split {

// A vector loop may read or write this far past the end of a list.
inline constexpr size_t list_padding = 64;

// A list lies in parallel arrays, and the first holds its masks.
template <class Word, size_t arrays>
using Arrays = std::array<Word*, arrays>;

// Room for a sieved list of up to three arrays. Much of it is never touched.
class SieveBuffer {
 public:
  // The contents are lost if it has to grow.
  void make_room(size_t count) {
    if (count + list_padding <= pitch_) return;
    pitch_ = count + list_padding;
    words_.reset();
    words_ = std::make_unique_for_overwrite<u32[]>(3 * pitch_);
  }
  u32* operator[](size_t array) const { return &words_[array * pitch_]; }

 private:
  std::unique_ptr<u32[]> words_;
  size_t pitch_ = 0;
};

// Copies the entries whose masks avoid `blocked`, in order, and returns how many. It can work in place.
size_t sieve_list(Arrays<const u32, 3> from, size_t count, u32 blocked, Arrays<u32, 3> to);

}  // namespace queens::split
