// Included ahead of a .cu file, this lets it compile as C++ and run on the host. One-dimensional grids only.
//
// It is stricter than a GPU: every lane must join each warp operation, and every thread each barrier.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "tests/harness/runtime.hpp"
#include "tests/harness/scheduler.hpp"

// The toolkit's header has made __global__, __device__ and the like empty.
#undef __shared__
#undef __launch_bounds__
#undef __grid_constant__
#define __shared__ static thread_local
#define __launch_bounds__(...)
#define __grid_constant__

namespace harness {

template <class Value>
std::array<Value, 32> gather(unsigned mask, Value value) {
  static_assert(sizeof(Value) <= sizeof(std::uint64_t));
  if (mask != 0xffffffffU) std::abort();
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  const auto all = exchange(bits);
  std::array<Value, 32> values;
  for (int lane = 0; lane < 32; ++lane) std::memcpy(&values[lane], &all[lane], sizeof value);
  return values;
}

inline unsigned lane() { return threadIdx.x % 32; }

template <class Value, class Change>
Value update(Value* at, Change change) {
  const std::atomic_ref<Value> cell(*at);
  Value old = cell.load(std::memory_order_relaxed);
  while (!cell.compare_exchange_weak(old, change(old), std::memory_order_relaxed)) {
  }
  return old;
}

// The types that CUDA's integer atomics take. std::uint64_t is not one of them.
template <class Value>
concept Atomic =
    std::is_same_v<Value, int> || std::is_same_v<Value, unsigned> || std::is_same_v<Value, unsigned long long>;

}  // namespace harness

inline void __syncthreads() { harness::sync_block(false); }
inline int __syncthreads_or(int vote) { return harness::sync_block(vote != 0) ? 1 : 0; }
inline void __syncwarp() { harness::sync_warp(); }

inline unsigned __ballot_sync(unsigned mask, bool vote) {
  const auto votes = harness::gather(mask, vote);
  unsigned bits = 0;
  for (unsigned lane = 0; lane < 32; ++lane) bits |= static_cast<unsigned>(votes[lane]) << lane;
  return bits;
}
inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline bool __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) == mask; }

template <class Value>
Value __shfl_sync(unsigned mask, Value value, unsigned from) {
  return harness::gather(mask, value)[from % 32];
}
template <class Value>
Value __shfl_xor_sync(unsigned mask, Value value, unsigned flip) {
  return __shfl_sync(mask, value, harness::lane() ^ flip);
}
template <class Value>
Value __shfl_down_sync(unsigned mask, Value value, unsigned delta) {
  return __shfl_sync(mask, value, harness::lane() + (harness::lane() + delta < 32 ? delta : 0));
}
template <class Value>
Value __shfl_up_sync(unsigned mask, Value value, unsigned delta) {
  return __shfl_sync(mask, value, harness::lane() - (harness::lane() >= delta ? delta : 0));
}

template <harness::Atomic Value>
Value atomicAdd(Value* at, std::type_identity_t<Value> value) {
  return std::atomic_ref<Value>(*at).fetch_add(value, std::memory_order_relaxed);
}
// Threads of the harness take over each other's memory through it, as blocks do with a fence beside it.
template <harness::Atomic Value>
Value atomicExch(Value* at, std::type_identity_t<Value> value) {
  return std::atomic_ref<Value>(*at).exchange(value);
}
inline void __threadfence() {}
template <harness::Atomic Value>
Value atomicOr(Value* at, std::type_identity_t<Value> value) {
  return std::atomic_ref<Value>(*at).fetch_or(value, std::memory_order_relaxed);
}
template <harness::Atomic Value>
Value atomicMin(Value* at, std::type_identity_t<Value> value) {
  return harness::update(at, [&](Value old) { return value < old ? value : old; });
}
template <harness::Atomic Value>
Value atomicMax(Value* at, std::type_identity_t<Value> value) {
  return harness::update(at, [&](Value old) { return value > old ? value : old; });
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << shift % 32 >> 32);
}
inline int __popc(unsigned word) { return std::popcount(word); }
inline int __popcll(unsigned long long word) { return std::popcount(word); }
template <class Value>
Value __ldg(const Value* at) {
  return *at;
}
