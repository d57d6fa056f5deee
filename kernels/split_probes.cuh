// Lists of probes on the device. Beside the probes lies a row of bits for each diagonal, so that sieving reads only
// bits.
#pragma once

#include "kernels/launch.cuh"
#include "kernels/split.hpp"

namespace queens::split {

// The index of the last entry that is at most `value`.
__device__ inline u32 last_at_most(const u32* rising, u32 size, u32 value) {
  u32 low = 0;
  while (size > 1) {
    const u32 half = size / 2;
    low += rising[low + half] <= value ? half : 0;
    size -= half;
  }
  return low;
}

__device__ inline u32 global_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline u32 lane() { return threadIdx.x % gpu::warp_size; }
__device__ inline u32 warp() { return threadIdx.x / gpu::warp_size; }
__device__ inline u32 warps() { return blockDim.x / gpu::warp_size; }

__device__ inline void add_from_warp(unsigned long long* sum, u64 own) {
  for (int step = gpu::warp_size / 2; step > 0; step /= 2) own += __shfl_down_sync(gpu::whole_warp, own, step);
  if (lane() == 0 && own != 0) atomicAdd(sum, own);
}

// Of this lane's value and those of the lanes below it.
__device__ inline u32 sum_through_lane(u32 value) {
#pragma unroll
  for (u32 step = 1; step < gpu::warp_size; step *= 2) {
    const u32 before = __shfl_up_sync(gpu::whole_warp, value, step);
    value += lane() >= step ? before : 0;
  }
  return value;
}

// Loaded or stored in one access.
template <int count>
struct alignas(sizeof(u32) * count) Words {
  u32 at[count];
};

// A column code, under the number of its group in its list.
using Probe = u64;
inline constexpr int group_shift = 4 * max_quarter_queens;
constexpr u32 group_of(Probe probe) { return static_cast<u32>(probe >> group_shift); }

// Probes in the order of their groups.
struct ProbeList {
  Probe* probes;
  u32* users;  // for each diagonal of the tiles' window, `words` words with a bit for each probe
  u32 words;
};

// By queen and column: the diagonals of the tiles' window that pass through the square.
struct SquareWindows {
  u32 at[max_quarter_queens][max_quarter_side];

  // Every thread of the block must call it.
  __device__ void fill(const DeviceJoins::List& list, DiagonalShift start) {
    const DiagonalShift own{start.rising - list.offset.rising, start.falling - list.offset.falling};
    for (u32 square = threadIdx.x; square < max_quarter_queens * max_quarter_side; square += blockDim.x) {
      const int queen = static_cast<int>(square / max_quarter_side);
      const int column = static_cast<int>(square % max_quarter_side);
      at[queen][column] = queen < list.rows.queens ? window(diagonals_through(list.rows.row[queen], column), own) : 0;
    }
  }
};

// Afterwards bit i of lane j is what was bit j of lane i.
__device__ inline u32 transpose_in_warp(u32 bits) {
  u32 low = 0xffff;
#pragma unroll
  for (u32 step = gpu::warp_size / 2; step > 0; step /= 2, low ^= low << step) {
    const bool upper = (lane() & step) != 0;
    const u32 other = __shfl_xor_sync(gpu::whole_warp, bits, step);
    const u32 kept = upper ? ~low : low;
    bits = (bits & kept) | (__funnelshift_l(other, other, upper ? 32 - step : step) & ~kept);
  }
  return bits;
}

// A warp marks the users of each diagonal among this many probes at a time.
inline constexpr u32 marked_words = 4;
inline constexpr u32 marked_probes = 32 * marked_words;

// `probes` are this lane's of the list's from `first` on, which is a multiple of marked_probes.
__device__ inline void mark_users(const ProbeList& list, u32 first, const Probe (&probes)[marked_words],
                                  const SquareWindows& windows, int queens) {
  Words<marked_words> used{};
#pragma unroll
  for (int queen = 0; queen < max_quarter_queens; ++queen) {
    if (queen >= queens) break;
#pragma unroll
    for (u32 i = 0; i < marked_words; ++i) used.at[i] |= windows.at[queen][probes[i] >> 4 * queen & 15];
  }
#pragma unroll
  for (u32& word : used.at) word = transpose_in_warp(word);
  *reinterpret_cast<Words<marked_words>*>(list.users + u64{lane()} * list.words + first / 32) = used;
}

}  // namespace queens::split
