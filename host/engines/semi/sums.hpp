// The two inner loops of the semi-queens' split, for the widest vectors that this machine has.
#pragma once

#include <span>

#include "common/bits.hpp"

namespace queens::semi {

// The placements on a quarter of the board that hold the same lines.
struct Placements {
  u32 diagonals = 0;  // a set, or its rank
  u32 ways = 0;
};

// Each `out` below has a multiple of this many elements.
inline constexpr std::size_t padding = 16;

// For each of `sets`, which are as many as `out`, the ways that hold none of its diagonals.
void count_avoiding(std::span<const Placements> list, std::span<const u32> sets, std::span<u32> out);

// The sum over the list of the ways times the table's row of that rank. A row is as long as `out`.
void sum_rows(std::span<const Placements> list, std::span<const u32> table, std::span<u32> out);

}  // namespace queens::semi
