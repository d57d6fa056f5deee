// The sieve, for each SIMD target.
//
// Loops here and in the join load a whole batch before they store any of it. Many hosts forbid a load to pass a store
// whose address is still unknown, and a queue's next address always is.
#if defined(QUEENS_SPLIT_SIEVE) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_SIEVE
#undef QUEENS_SPLIT_SIEVE
#else
#define QUEENS_SPLIT_SIEVE
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "host/engines/split/sieve.hpp"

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

// Calls step(0) to step(count - 1), unrolled, so that arrays indexed by them stay in registers.
template <size_t count, class Step>
HWY_INLINE void unrolled(Step step) {
  if constexpr (count > 0) {
    unrolled<count - 1>(step);
    step(count - 1);
  }
}

template <class Tag>
HWY_INLINE u64 bits_of(Tag tag, hn::Mask<Tag> mask) {
  u64 bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<u8*>(&bits));
  return bits;
}

// Moves the lanes named by `keep` to the front. Highway 1.0's own Compress copies its table to the stack at each call
// under g++, and on AVX-512 it takes the zeroing form, which on AMD waits for the register's old value.
HWY_INLINE Words compress(Words values, hn::Mask<hn::ScalableTag<u32>> keep) {
#if HWY_TARGET <= HWY_AVX3
  return Words{_mm512_mask_compress_epi32(values.raw, keep.raw, values.raw)};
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
  const auto order = hn::Load(hn::ScalableTag<Index>(), orders[bits_of(words, keep)].data());
#if HWY_TARGET == HWY_AVX2
  return hn::TableLookupLanes(values, hn::IndicesFromVec(words, order));
#else
  return hn::BitCast(words, hn::TableLookupBytes(hn::BitCast(bytes, values), order));
#endif
#endif
}

// As sieve_list, for any number of arrays. It writes those from `first` on.
template <size_t first, size_t arrays>
HWY_NOINLINE HWY_FLATTEN size_t sieve(const Arrays<const u32, arrays> from, size_t count, u32 blocked,
                                      const Arrays<u32, arrays> to) {
  constexpr size_t batch = (vector_bytes == 64 ? 16 : 8) / arrays;
  const Words test = hn::Set(words, blocked);
  size_t at = 0;
  size_t kept = 0;
  const auto pass = [&]<size_t vectors>(auto valid) HWY_ATTR {
    Words values[vectors][arrays];
    unrolled<vectors>([&](size_t i) HWY_ATTR {
      unrolled<arrays>([&](size_t a) HWY_ATTR { values[i][a] = hn::LoadU(words, from[a] + at + i * vector_words); });
    });
    unrolled<vectors>([&](size_t i) HWY_ATTR {
      auto passing = hn::Eq(hn::And(values[i][0], test), hn::Zero(words));
      if constexpr (vectors == 1) passing = hn::And(passing, valid);
      unrolled<arrays - first>(
          [&](size_t a) HWY_ATTR { hn::StoreU(compress(values[i][first + a], passing), words, to[first + a] + kept); });
      kept += hn::CountTrue(words, passing);
    });
  };
  for (; at + batch * vector_words <= count; at += batch * vector_words) pass.template operator()<batch>(true);
  for (; at < count; at += vector_words)
    pass.template operator()<1>(hn::FirstN(words, std::min(vector_words, count - at)));
  return kept;
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
