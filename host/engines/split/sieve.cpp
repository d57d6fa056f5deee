#include "host/engines/split/sieve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/sieve.cpp"
#include <hwy/foreach_target.h>

#include "host/engines/split/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

template <bool numbered>
HWY_FLATTEN size_t sieve_pairs(const Arrays<const u32, 2> from, size_t count, u32 blocked, const Arrays<u32, 2> to) {
  constexpr size_t batch = 4;
  const Words test = hn::Set(words, blocked);
  size_t at = 0;
  size_t kept = 0;
  const auto pass = [&]<size_t vectors>(u32 valid) HWY_ATTR {
    Words values[vectors][2];
    unrolled<vectors>([&](size_t i) HWY_ATTR {
      const size_t first = at + i * vector_words;
      values[i][0] = hn::LoadU(words, from[0] + first);
      values[i][1] = numbered ? count_from(static_cast<u32>(first)) : hn::LoadU(words, from[1] + first);
    });
    unrolled<vectors>([&](size_t i) HWY_ATTR {
      const auto passing = static_cast<u32>(valid & clear_lanes(words, values[i][0], test));
      unrolled<2>([&](size_t a) HWY_ATTR { hn::StoreU(compress(values[i][a], passing), words, to[a] + kept); });
      kept += count_bits(passing);
    });
  };
  for (; at + batch * vector_words <= count; at += batch * vector_words) pass.template operator()<batch>(~0U);
  for (; at < count; at += vector_words)
    pass.template operator()<1>(low_bits(static_cast<int>(std::min(vector_words, count - at))));
  return kept;
}

size_t sieve_any(Arrays<const u32, 2> from, size_t count, u32 blocked, Arrays<u32, 2> to) {
  return (from[1] == nullptr ? sieve_pairs<true> : sieve_pairs<false>)(from, count, blocked, to);
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(sieve_any);

size_t sieve_list(Arrays<const u32, 2> from, size_t count, u32 blocked, Arrays<u32, 2> to) {
  return HWY_DYNAMIC_DISPATCH(sieve_any)(from, count, blocked, to);
}

}  // namespace queens::split
#endif
