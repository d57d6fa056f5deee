#include "host/engines/split/reduce.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/reduce.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Adds up each factor's planes. Returns a number with as many bits as the greatest sum, or nothing if one wrapped.
std::optional<u32> interleave(const Multiplier::Factors& factors, size_t size, u32* HWY_RESTRICT out) {
  const hn::ScalableTag<u32> words;
  auto any = hn::Zero(words);
  auto wrapped = hn::Zero(words);
  const std::array<std::span<const Plane>, 4> all{factors[0], factors[1], factors[2], factors[3]};
  for (size_t at = 0; at < size; at += hn::Lanes(words)) {
    const auto sum_of = [&](std::span<const Plane> planes) HWY_ATTR {
      auto sum = hn::Zero(words);
      for (const Plane& plane : planes) {
        const auto more = hn::Load(words, plane.get() + at);
        sum = hn::Add(sum, more);
        wrapped = hn::Or(wrapped, hn::Xor(sum, hn::Max(sum, more)));
      }
      any = hn::Or(any, sum);
      return sum;
    };
    hn::StoreInterleaved4(sum_of(all[0]), sum_of(all[1]), sum_of(all[2]), sum_of(all[3]), words, out + 4 * at);
  }
  if (!hn::AllTrue(words, hn::Eq(wrapped, hn::Zero(words)))) return std::nullopt;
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

HWY_EXPORT(interleave);
HWY_EXPORT(dot_products);

Plane PlanePool::zeros(size_t size) {
  if (spare_.empty()) {
    spare_.reserve(buffers_.size() + 1);  // so that letting go cannot throw
    spare_.push_back(buffers_.emplace_back(std::make_unique<Buffer<u32>>()).get());
  }
  Buffer<u32>* const buffer = spare_.back();
  spare_.pop_back();
  std::fill_n(buffer->make_room(size), size, 0);
  return {buffer->data(), [this, buffer](u32* /*counts*/) { spare_.push_back(buffer); }};
}

void Multiplier::add(const Plane& own, std::span<const Plane> partners, const std::array<u32, cell_classes>& weights,
                     Count& total, const Columns& columns) {
  factors_[0][waiting_.size()].assign(1, own);
  factors_[1][waiting_.size()].assign_range(partners);
  waiting_.push_back({weights, &total});
  if (waiting_.size() == capacity) flush(columns);
}

void Multiplier::flush(const Columns& columns) {
  if (waiting_.empty()) return;
  int product_bits = 0;
  for (int colour = 0; colour < 2; ++colour) {
    const size_t size = columns.plane_size[colour];
    const std::optional<u32> widest =
        HWY_DYNAMIC_DISPATCH(interleave)(factors_[colour], size, interleaved_[colour].make_room(capacity * size));
    if (!widest) throw std::overflow_error("a count of one colour's placements passed 32 bits");
    product_bits += std::bit_width(*widest);
    for (std::vector<Plane>& planes : factors_[colour]) planes.clear();
  }
  const size_t safe_length = size_t{1} << std::min(32, 64 - product_bits);

  for (int kind = 0; kind < cell_classes; ++kind) {
    for (std::span<const Cell> rest = columns.cells[kind]; !rest.empty();) {
      const auto cells = rest.first(std::min(rest.size(), safe_length));
      const auto sums = HWY_DYNAMIC_DISPATCH(dot_products)(interleaved_[0].data(), interleaved_[1].data(), cells);
      for (size_t slot = 0; slot < waiting_.size(); ++slot)
        *waiting_[slot].total += Count{sums[slot]} * waiting_[slot].weights[kind];
      rest = rest.subspan(cells.size());
    }
  }
  waiting_.clear();
}

}  // namespace queens::split
#endif
