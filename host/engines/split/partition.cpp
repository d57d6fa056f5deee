#include "host/engines/split/partition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/partition.cpp"
#include <hwy/foreach_target.h>

#include "host/engines/split/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

HWY_FLATTEN size_t partition_pairs(const Arrays<u32, 2> list, size_t count, u32 wanted, const Arrays<u32, 2> spare) {
  constexpr size_t batch = 4;
  const Words test = hn::Set(words, wanted);
  size_t at = 0;
  size_t kept = 0;
  size_t moved = 0;
  const auto pass = [&]<size_t vectors>(u32 valid) HWY_ATTR {
    Words values[vectors][2];
    unrolled<2 * vectors>(
        [&](size_t i) HWY_ATTR { values[i / 2][i % 2] = hn::LoadU(words, list[i % 2] + at + i / 2 * vector_words); });
    unrolled<vectors>([&](size_t i) HWY_ATTR {
      const auto staying = static_cast<u32>(valid & clear_lanes(words, values[i][0], test));
      unrolled<2>([&](size_t a) HWY_ATTR {
        hn::StoreU(compress(values[i][a], staying), words, list[a] + kept);
        hn::StoreU(compress(values[i][a], valid ^ staying), words, spare[a] + moved);
      });
      kept += count_bits(staying);
      moved += count_bits(valid ^ staying);
    });
  };
  for (; at + batch * vector_words <= count; at += batch * vector_words)
    pass.template operator()<batch>(low_bits(vector_words));
  for (; at < count; at += vector_words)
    pass.template operator()<1>(low_bits(static_cast<int>(std::min(vector_words, count - at))));
  for (size_t a = 0; a < list.size(); ++a) std::copy_n(spare[a], moved, list[a] + kept);
  return moved;
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(partition_pairs);

size_t partition_list(Arrays<u32, 2> list, size_t count, u32 wanted, Arrays<u32, 2> spare) {
  return HWY_DYNAMIC_DISPATCH(partition_pairs)(list, count, wanted, spare);
}

}  // namespace queens::split
#endif
