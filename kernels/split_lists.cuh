// Lists probes on the device: a thread per (column set, columns of the first two queens) counts, and a
// second pass fills. A last pass transposes each 32 probes into a word per diagonal, so that sieving reads only bits.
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

// Short lists need only the first queen to spread their work.
constexpr int seed_queens(int queens) { return queens <= 3 ? 0 : queens <= 6 ? 1 : 2; }
constexpr u32 seeds_per_group(int queens) {
  return seed_queens(queens) == 0 ? 1 : seed_queens(queens) == 1 ? queens : queens * queens;
}

struct ProbeLists {
  const DeviceBatch::List* lists;
  const LineSet* column_sets;
  const u32* first_seeds;  // by group, and one more
  const u32* list_of;      // by group
  u32 groups;
  u32 seeds;
  u32* seed_starts;  // within the seed's group
  u32* lengths;      // by group
  u32* first_words;  // by group, each of which starts a new word; then the number of words
  u32 words;
  ColumnCode* codes;
  DiagonalSet* diagonals;
  u32* users;  // [tile layout's row - 1][word]

  __device__ u32 length(u32 group) const { return lengths[group]; }
};

template <bool fill>
__global__ void list_probes(const ProbeLists all) {
  const u32 seed = global_thread();
  if (seed >= all.seeds) return;
  const u32 group = last_at_most(all.first_seeds, all.groups, seed);
  const QuarterRows& rows = all.lists[all.list_of[group]].rows;
  LineSet columns = all.column_sets[group];
  DiagonalSet used = 0;
  ColumnCode start = 0;
  u32 choice = seed - all.first_seeds[group];
  for (int queen = 0; queen < seed_queens(rows.queens); ++queen, choice /= rows.queens) {
    LineSet candidates = all.column_sets[group];
    for (u32 skip = choice % rows.queens; skip > 0; --skip) candidates &= candidates - 1;
    const int column = lowest_index(candidates);
    const DiagonalSet through = diagonals_through(rows.row[queen], column);
    if (((columns & rows.allowed[queen]) >> column & 1) == 0 || (used & through) != 0) return;
    columns ^= 1U << column;
    used |= through;
    start |= static_cast<ColumnCode>(column) << 4 * queen;
  }

  u64 at = fill ? u64{32} * all.first_words[group] + all.seed_starts[seed] : 0;
  for_each_placement(rows, seed_queens(rows.queens), rows.queens, columns, used,
                     [&](DiagonalSet diagonals, ColumnCode code, LineSet) {
                       if (fill) {
                         all.codes[at] = start | code;
                         all.diagonals[at] = diagonals;
                       }
                       ++at;
                     });
  if (!fill) all.seed_starts[seed] = atomicAdd(&all.lengths[group], static_cast<u32>(at));
}

__global__ void count_words(const ProbeLists all) {
  const u32 group = global_thread();
  if (group < all.groups)
    all.first_words[group] = atomicAdd(&all.first_words[all.groups], divide_up(all.length(group), 32U));
}

__global__ void transpose_probes(const ProbeLists all, const TileLayout layout) {
  const u64 thread = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  const u64 word = thread / 64;
  const int bit = static_cast<int>(thread % 64);
  const int row = bit < 32 ? layout.rising_row(bit) : layout.falling_row(bit - 32);
  if (word >= all.words || row == 0) return;
  u32 users = 0;
  for (int probe = 0; probe < 32; ++probe)
    users |= static_cast<u32>(all.diagonals[32 * word + probe] >> bit & 1) << probe;
  all.users[static_cast<u64>(row - 1) * all.words + word] = users;
}

}  // namespace queens::split
