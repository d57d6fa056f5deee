// A set of squares as one mask of columns per row, so that a row's attacks are a shift and an OR.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens {

struct SquareSet {
  std::array<u32, max_side> rows{};

  static constexpr SquareSet whole(Size size) {
    SquareSet set;
    for (int row = 0; row < size.rows; ++row) set.rows[row] = low_bits(size.columns);
    return set;
  }

  constexpr bool contains(Square square) const { return (rows[square.row] >> square.column & 1) != 0; }
  constexpr void insert(Square square) { rows[square.row] |= u32{1} << square.column; }
  constexpr void erase(Square square) { rows[square.row] &= ~(u32{1} << square.column); }

  QUEENS_SHARED int count() const {
    int total = 0;
    for (const u32 row : rows) total += count_bits(row);
    return total;
  }

  friend constexpr bool operator==(const SquareSet&, const SquareSet&) = default;
};

}  // namespace queens
