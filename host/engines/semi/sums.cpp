#include "host/engines/semi/sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/semi/sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::semi::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<u32, padding> words;

void count_avoiding(std::span<const Placements> list, std::span<const u32> sets, std::span<u32> out) {
  for (std::size_t at = 0; at < out.size(); at += hn::Lanes(words)) {
    const auto held = hn::LoadU(words, &sets[at]);
    auto sum = hn::Zero(words);
    HWY_UNROLL(4)
    for (const auto [diagonals, ways] : list)
      sum = sum + hn::IfThenElseZero((held & hn::Set(words, diagonals)) == hn::Zero(words), hn::Set(words, ways));
    hn::StoreU(sum, words, &out[at]);
  }
}

void sum_rows(std::span<const Placements> list, std::span<const u32> table, std::span<u32> out) {
  for (std::size_t at = 0; at < out.size(); at += hn::Lanes(words)) {
    auto sum = hn::Zero(words);
    HWY_UNROLL(4)
    for (const auto [rank, ways] : list)
      sum = sum + hn::Set(words, ways) * hn::LoadU(words, &table[rank * out.size() + at]);
    hn::StoreU(sum, words, &out[at]);
  }
}

}  // namespace queens::semi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::semi {

HWY_EXPORT(count_avoiding);
HWY_EXPORT(sum_rows);

void count_avoiding(std::span<const Placements> list, std::span<const u32> sets, std::span<u32> out) {
  HWY_DYNAMIC_DISPATCH(count_avoiding)(list, sets, out);
}

void sum_rows(std::span<const Placements> list, std::span<const u32> table, std::span<u32> out) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(list, table, out);
}

}  // namespace queens::semi
#endif
