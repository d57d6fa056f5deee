// Completes the planes, and multiplies them out.
#pragma once

#include "kernels/split_counts.cuh"

namespace queens::split {

inline constexpr int reduce_threads = 256;

// Moves the bytes into the words, and adds all the counts up. There are `quads` times four.
__global__ void settle_counts(const Planes planes, u32 quads, unsigned long long* sum) {
  u64 own = 0;
#pragma unroll 4
  for (u32 quad = global_thread(); quad < quads; quad += gridDim.x * blockDim.x) {
    u32& packed = reinterpret_cast<u32*>(planes.bytes)[quad];
    const u32 bytes = packed;
    Words<4> counts = reinterpret_cast<Words<4>*>(planes.words)[quad];
#pragma unroll
    for (int i = 0; i < 4; ++i) own += counts.at[i] += bytes >> 8 * i & 255;
    if (bytes == 0) continue;
    reinterpret_cast<Words<4>*>(planes.words)[quad] = counts;
    packed = 0;
  }
  add_from_warp(sum, own);
}

// There is no atomic addition of 128 bits, so a part's sum is kept as sums of 32-bit limbs.
inline constexpr int limbs = 4;

struct ProductLaunch {
  const DeviceProducts::Stretch* stretches;
  const u32* first_blocks;  // by stretch
  u32 stretch_count;
  const DeviceProducts::Term* terms;
  const u32* partners;
  const u32* counts;
  unsigned long long* sums;  // by part and limb

  // A block takes one term, and its threads this many cells each.
  static constexpr u32 cells_at_once = 8;
  static constexpr u32 block_cells = 4 * cells_at_once * reduce_threads;
};

__global__ void __launch_bounds__(reduce_threads) multiply_cells(const ProductLaunch launch) {
  constexpr u32 at_once = ProductLaunch::cells_at_once;
  const u32 number = last_at_most(launch.first_blocks, launch.stretch_count, blockIdx.x);
  const DeviceProducts::Stretch stretch = launch.stretches[number];
  // The terms of the same cells run together, so that the cells, and planes that they have in common, stay in cache.
  const u32 block = blockIdx.x - launch.first_blocks[number];
  const DeviceProducts::Term& term = launch.terms[stretch.first_term + block % stretch.terms];
  const u32 begin = block / stretch.terms * ProductLaunch::block_cells;
  const u32 end = std::min(begin + ProductLaunch::block_cells, stretch.count);

  Count total = 0;
  for (u32 first = begin + threadIdx.x; first < end; first += at_once * reduce_threads) {
    Cell cells[at_once];
    u32 own[at_once];
#pragma unroll
    for (u32 i = 0; i < at_once; ++i) cells[i] = stretch.cells[std::min(first + i * reduce_threads, end - 1)];
#pragma unroll
    for (u32 i = 0; i < at_once; ++i)
      own[i] = first + i * reduce_threads < end ? launch.counts[term.plane + cells[i].at[0]] : 0;
    for (u32 partner = 0; partner < term.partners; ++partner) {
      const u32* const plane = launch.counts + launch.partners[term.first_partner + partner];
#pragma unroll
      for (u32 i = 0; i < at_once; ++i) total += u64{own[i]} * plane[cells[i].at[1]];
    }
  }
  total *= term.weights[stretch.kind];
  for (int limb = 0; limb < limbs; ++limb) {
    add_from_warp(launch.sums + limbs * term.part + limb, static_cast<u32>(total >> 32 * limb));
  }
}

}  // namespace queens::split
