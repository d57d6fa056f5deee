#include "host/engines/split/reduce.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/reduce.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void add_counts(u32* HWY_RESTRICT to, const u32* HWY_RESTRICT from, size_t size) {
  for (size_t at = 0; at < size; ++at) to[at] += from[at];
}

// Returns a number with as many bits as the greatest count.
u32 interleave(const std::array<const u32*, 4> planes, size_t size, u32* HWY_RESTRICT out) {
  const hn::ScalableTag<u32> words;
  auto any = hn::Zero(words);
  for (size_t at = 0; at < size; at += hn::Lanes(words)) {
    const auto a = hn::Load(words, planes[0] + at);
    const auto b = hn::Load(words, planes[1] + at);
    const auto c = hn::Load(words, planes[2] + at);
    const auto d = hn::Load(words, planes[3] + at);
    any = hn::Or(any, hn::Or(hn::Or(a, b), hn::Or(c, d)));
    hn::StoreInterleaved4(a, b, c, d, words, out + 4 * at);
  }
  return hn::GetLane(hn::MaxOfLanes(words, any));
}

// The caller keeps each sum within 64 bits.
std::array<u64, 4> dot_products(const u32* first, const u32* second, std::span<const Cell> cells) {
  const hn::Full128<u32> words;
  const hn::Full128<u64> longs;
  auto even = hn::Zero(longs);
  auto odd = hn::Zero(longs);
  const auto odd_lanes = [&](auto v) HWY_ATTR { return hn::BitCast(words, hn::ShiftRight<32>(hn::BitCast(longs, v))); };
#pragma GCC unroll 4
  for (const Cell& cell : cells) {
    const auto a = hn::Load(words, first + size_t{4} * cell.at[0]);
    const auto b = hn::Load(words, second + size_t{4} * cell.at[1]);
    even = hn::Add(even, hn::MulEven(a, b));
    odd = hn::Add(odd, hn::MulEven(odd_lanes(a), odd_lanes(b)));
  }
  return {hn::ExtractLane(even, 0), hn::ExtractLane(odd, 0), hn::ExtractLane(even, 1), hn::ExtractLane(odd, 1)};
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(add_counts);
HWY_EXPORT(interleave);
HWY_EXPORT(dot_products);

void Plane::add(Plane& other) {
  if (other.hits > 0) HWY_DYNAMIC_DISPATCH(add_counts)(counts().data(), other.counts().data(), counts().size());
  hits += other.hits;
}

bool TermBatch::push(const Term& term) {
  for (int colour = 0; colour < 2; ++colour) {
    const auto counts = next(colour).counts();
    if (next(colour).hits >> 32 != 0 && std::accumulate(counts.begin(), counts.end(), u64{0}) != next(colour).hits) {
      throw std::overflow_error("a count of one colour's placements passed 32 bits");
    }
  }
  terms_[size_] = term;
  return ++size_ == capacity;
}

Count TermBatch::multiply_out(const Columns& columns) {
  if (size_ == 0) return 0;
  int product_bits = 0;
  for (int colour = 0; colour < 2; ++colour) {
    std::array<const u32*, capacity> planes{};
    for (int slot = 0; slot < capacity; ++slot) planes[slot] = planes_[colour][slot < size_ ? slot : 0].counts().data();
    const size_t size = columns.plane_size[colour];
    if (stacked_[colour].counts().size() < capacity * size) stacked_[colour].clear(capacity * size);
    product_bits += std::bit_width(HWY_DYNAMIC_DISPATCH(interleave)(planes, size, stacked_[colour].counts().data()));
  }
  const size_t safe_length = size_t{1} << std::min(32, 64 - product_bits);

  Count total = 0;
  for (int kind = 0; kind < cell_classes; ++kind) {
    for (std::span<const Cell> rest = columns.cells[kind]; !rest.empty();) {
      const auto cells = rest.first(std::min(rest.size(), safe_length));
      const auto sums =
          HWY_DYNAMIC_DISPATCH(dot_products)(stacked_[0].counts().data(), stacked_[1].counts().data(), cells);
      for (int slot = 0; slot < size_; ++slot) total += Count{sums[slot]} * terms_[slot].weights[kind];
      rest = rest.subspan(cells.size());
    }
  }
  size_ = 0;
  return total;
}

}  // namespace queens::split
#endif
