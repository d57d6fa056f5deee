// What the split's vector loops are made of, for each SIMD target.
//
// Those loops load a whole batch before they store any of it. Many hosts forbid a load to pass a store whose address is
// still unknown, and a queue's next address always is.
#if defined(QUEENS_SPLIT_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_VECTORS
#undef QUEENS_SPLIT_VECTORS
#else
#define QUEENS_SPLIT_VECTORS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "common/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<u8> bytes;
constexpr hn::ScalableTag<u32> words;
constexpr hn::ScalableTag<u64> longs;
using Bytes = hn::Vec<hn::ScalableTag<u8>>;
using Words = hn::Vec<hn::ScalableTag<u32>>;
constexpr size_t vector_bytes = hn::MaxLanes(bytes);
constexpr size_t vector_words = hn::MaxLanes(words);
constexpr size_t row_vectors = sizeof(TileRow) / vector_bytes;

// Calls step(0) to step(count - 1), unrolled, so that arrays indexed by them stay in registers.
template <size_t count, class Step>
HWY_INLINE void unrolled(Step step) {
  if constexpr (count > 0) {
    unrolled<count - 1>(step);
    step(count - 1);
  }
}

// Into the second cache level. g++ deletes a loop or a lambda that does nothing else, unless it has the empty assembly.
HWY_INLINE void prefetch(const void* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");
}

HWY_INLINE Bytes load(const TileRow& row, size_t vector) {
  return hn::Load(bytes, reinterpret_cast<const u8*>(&row) + vector * vector_bytes);
}
HWY_INLINE void store(Bytes value, TileRow& row, size_t vector) {
  hn::Store(value, bytes, reinterpret_cast<u8*>(&row) + vector * vector_bytes);
}

template <class Tag>
HWY_INLINE u64 bits_of(Tag tag, hn::Mask<Tag> mask) {
#if HWY_TARGET <= HWY_AVX3
  (void)tag;
  return mask.raw;
#else
  u64 bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<u8*>(&bits));
  return bits;
#endif
}

// A bit for each lane of `values` that has none of the bits of `test`.
template <class Tag>
HWY_INLINE u64 clear_lanes(Tag tag, hn::Vec<Tag> values, hn::Vec<Tag> test) {
  return bits_of(tag, hn::Eq(hn::And(values, test), hn::Zero(tag)));
}

HWY_INLINE bool is_zero(Bytes value) { return hn::AllTrue(longs, hn::Eq(hn::BitCast(longs, value), hn::Zero(longs))); }

// Highway 1.0's Iota goes through memory when its start is not a constant.
HWY_INLINE Words count_from(u32 first) {
  alignas(64) static constexpr std::array<u32, 16> steps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return hn::Add(hn::Load(words, steps.data()), hn::Set(words, first));
}

// Moves the lanes named by `keep` to the front. Highway 1.0's own Compress copies its table to the stack at each call
// under g++, and on AVX-512 it takes the zeroing form, which on AMD waits for the register's old value.
HWY_INLINE Words compress(Words values, u32 keep) {
#if HWY_TARGET <= HWY_AVX3
  return Words{_mm512_mask_compress_epi32(values.raw, static_cast<__mmask16>(keep), values.raw)};
#else
  // One shuffle does it: of words with AVX2, and of bytes in a narrower vector.
  using Index = std::conditional_t<vector_bytes == 16, u8, u32>;
  constexpr size_t per_word = sizeof(u32) / sizeof(Index);
  alignas(vector_bytes) static constexpr auto orders = [] {
    std::array<std::array<Index, vector_words * per_word>, 1 << vector_words> all{};
    for (size_t bits = 0; bits < all.size(); ++bits) {
      for (size_t from = 0, to = 0; from < all[bits].size(); ++from) {
        if ((bits >> from / per_word & 1) != 0) all[bits][to++] = static_cast<Index>(from);
      }
    }
    return all;
  }();
  const auto order = hn::Load(hn::ScalableTag<Index>(), orders[keep].data());
#if HWY_TARGET == HWY_AVX2
  return hn::TableLookupLanes(values, hn::IndicesFromVec(words, order));
#else
  return hn::BitCast(words, hn::TableLookupBytes(hn::BitCast(bytes, values), order));
#endif
#endif
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
