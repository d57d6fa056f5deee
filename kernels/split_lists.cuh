// Lists the probes: one pass counts each group's, a second writes them, and a third marks the users of each diagonal.
//
// A thread takes one order of all but the last four queens, and tries the 24 orders of those at once, a bit for each.
// So every thread does the same steps, and none has a long search.
#pragma once

#include "kernels/split_probes.cuh"

namespace queens::split {

inline constexpr int tail_queens = 4;
inline constexpr u32 tail_orders = 24;

// Takes nibble `index` out of a list of them.
template <class Nibbles>
constexpr u32 take_nibble(Nibbles& list, u32 index) {
  const auto taken = static_cast<u32>(list >> 4 * index & 15);
  const Nibbles below = (Nibbles{1} << 4 * index) - 1;
  list = (list & below) | (list >> 4 & ~below);
  return taken;
}

// A nibble for each queen of the tail: which of the four columns it gets.
constexpr u32 tail_order(u32 number) {
  u32 left = 0x3210;
  u32 order = take_nibble(left, number / 6);
  order |= take_nibble(left, number / 2 % 3) << 4;
  order |= take_nibble(left, number % 2) << 8;
  return order | left << 12;
}

// The orders that give `queen` of the tail its column number `column`.
constexpr u32 find_orders_with(u32 queen, u32 column) {
  u32 orders = 0;
  for (u32 number = 0; number < tail_orders; ++number)
    orders |= u32{(tail_order(number) >> 4 * queen & 15) == column} << number;
  return orders;
}
template <int queen, int column>
inline constexpr u32 orders_with = find_orders_with(queen, column);

// Calls step<i>() for each. With i as an argument of type auto, nvcc 12.0 crashes.
template <int end, int begin = 0, class Step>
__device__ void for_each_constant(const Step& step) {
  if constexpr (begin < end) {
    step.template operator()<begin>();
    for_each_constant<end, begin + 1>(step);
  }
}

// The orders of the queens before the tail, when this many are left to place.
constexpr u32 prefixes_of(int queens) { return queens <= tail_queens ? 1 : queens * prefixes_of(queens - 1); }

// Where a group has many threads, it gets whole warps.
constexpr u32 threads_per_group(int queens) {
  return queens <= tail_queens + 1 ? prefixes_of(queens)
                                   : divide_up<u32>(prefixes_of(queens), gpu::warp_size) * gpu::warp_size;
}

// Some queens of a placement.
struct Prefix {
  ColumnCode unused;  // a nibble for each column that is left
  ColumnCode code = 0;
  DiagonalSet diagonals = 0;
  bool peaceful = true;

  __device__ Prefix(const QuarterRows& rows, ColumnCode columns, u32 number) : unused(columns) {
    for_each_constant<max_quarter_queens - tail_queens>([&]<int step>() {
      constexpr int left = max_quarter_queens - step;
      constexpr u32 later = prefixes_of(left - 1);
      const int queen = rows.queens - left;
      if (queen < 0) return;
      const u32 column = take_nibble(unused, number / later % left);
      const DiagonalSet through = diagonals_through(rows.row[queen], static_cast<int>(column));
      peaceful &= (diagonals & through) == 0 && (rows.allowed[queen] >> column & 1) != 0;
      diagonals |= through;
      code |= ColumnCode{column} << 4 * queen;
    });
  }

  // The orders of the tail that complete it. With fewer than four queens, the missing ones keep their own columns.
  __device__ u32 completions(const QuarterRows& rows, int first) const {
    const auto column = [&](int number) { return static_cast<int>(unused >> 4 * number & 15); };
    u32 ruled_out = 0;
    for_each_constant<tail_queens>([&]<int queen>() {
      if (first + queen >= rows.queens) {
        ruled_out |= ~orders_with<queen, queen>;
        return;
      }
      const int row = rows.row[first + queen];
      const u32 closed = attacked_columns(diagonals, row) | ~u32{rows.allowed[first + queen]};
      for_each_constant<tail_queens>(
          [&]<int own>() { ruled_out |= (closed >> column(own) & 1) != 0 ? orders_with<queen, own> : 0; });
      for_each_constant<queen>([&]<int earlier>() {
        const int distance = row - rows.row[first + earlier];
        for_each_constant<tail_queens>([&]<int right>() {
          for_each_constant<right>([&]<int left>() {
            constexpr u32 facing = (orders_with<queen, left> & orders_with<earlier, right>) |
                                   (orders_with<queen, right> & orders_with<earlier, left>);
            ruled_out |= column(right) - column(left) == distance ? facing : 0;
          });
        });
      });
    });
    return ~ruled_out & low_bits(tail_orders);
  }
};

// The lists of some joins, end to end in one.
struct Listing {
  const DeviceJoins::List* lists;
  const ColumnCode* columns;  // by group: a nibble for each, rising
  const u32* first_warps;     // by list, and then the end
  u32 list_count;
  u32* lengths;  // by group; writing the probes takes them back to zero

  // Known once the groups have been counted.
  const u32* list_starts;   // each a multiple of listed_unit
  const u32* group_starts;  // a list's are from first_group + its number on, and end with its end
  ProbeList all;

  static constexpr u32 listed_unit = 4 * marked_probes;
  __device__ const u32* starts_of(u32 list) const { return group_starts + lists[list].first_group + list; }
};

template <bool write>
__global__ void list_probes(const Listing listing) {
  const u32 own_warp = blockIdx.x * warps() + warp();
  if (own_warp >= listing.first_warps[listing.list_count]) return;
  const u32 number = last_at_most(listing.first_warps, listing.list_count, own_warp);
  const DeviceJoins::List& list = listing.lists[number];
  const QuarterRows& rows = list.rows;
  u32 prefixes = 1;
  for (int queens = tail_queens + 1; queens <= rows.queens; ++queens) prefixes *= queens;
  const bool whole_warps = rows.queens > tail_queens + 1;
  const u32 index = whole_warps ? own_warp - listing.first_warps[number]
                                : (own_warp - listing.first_warps[number]) * gpu::warp_size + lane();
  const u32 per_group = whole_warps ? divide_up<u32>(prefixes, gpu::warp_size) : prefixes;
  const u32 group = std::min(index / per_group, list.groups - 1);
  const u32 own_prefix =
      whole_warps ? (index - group * per_group) * gpu::warp_size + lane() : index - group * per_group;

  const Prefix prefix(rows, listing.columns[list.first_group + group], own_prefix);
  const bool real = prefix.peaceful && own_prefix < prefixes;
  if (!__any_sync(gpu::whole_warp, real)) return;
  const int first = std::max(rows.queens - tail_queens, 0);
  u32 orders = prefix.completions(rows, first) & (real ? ~0U : 0);

  // One lane claims the places of a whole warp.
  const u32 found = count_bits(orders);
  const u32 through = whole_warps ? sum_through_lane(found) : found;
  u32 before = 0;
  if (through != 0 && (!whole_warps || lane() == gpu::warp_size - 1)) {
    before = atomicAdd(&listing.lengths[list.first_group + group], write ? 0 - through : through);
  }
  if constexpr (write) {
    if (whole_warps) before = __shfl_sync(gpu::whole_warp, before, gpu::warp_size - 1);
    Probe* next = listing.all.probes + (listing.starts_of(number)[group] + before - through);
    const auto left = static_cast<u32>(prefix.unused);
    const u32 column_bytes = __byte_perm(left, left >> 4, 0x5140) & 0x0f0f0f0f;
    const u32 order_of_lane = tail_order(lane() % tail_orders);
    for (; __any_sync(gpu::whole_warp, orders != 0); orders &= orders - 1) {
      const u32 bytes =
          __byte_perm(column_bytes, 0, __shfl_sync(gpu::whole_warp, order_of_lane, lowest_index(orders | 1U << 31)));
      const u32 tail = __byte_perm(bytes | bytes >> 4, 0, 0x4420);
      if (orders != 0) *next++ = Probe{group} << group_shift | ColumnCode{tail} << 4 * first | prefix.code;
    }
  }
}

// A block for each listed_unit probes.
__global__ void mark_listed_users(const Listing listing, const DiagonalShift window_start) {
  auto& windows = *gpu::dynamic_shared<SquareWindows>();
  const u32 number = last_at_most(listing.list_starts, listing.list_count, blockIdx.x * Listing::listed_unit);
  const DeviceJoins::List& list = listing.lists[number];
  windows.fill(list, window_start);
  __syncthreads();
  const u32 first = blockIdx.x * Listing::listed_unit + warp() * marked_probes;
  const u32 end = listing.starts_of(number)[list.groups];
  Probe probes[marked_words];
  for (u32 i = 0; i < marked_words; ++i) {
    const u32 at = first + 32 * i + lane();
    probes[i] = at < end ? listing.all.probes[at] : 0;
  }
  mark_users(listing.all, first, probes, windows, list.rows.queens);
}

}  // namespace queens::split
