// A set of squares as one mask of columns per row, so that a row's attacks are a shift and an OR.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens {

template <class Row>
struct BasicSquareSet {
  static constexpr int longest_side = 8 * sizeof(Row);
  std::array<Row, longest_side> rows{};

  static constexpr BasicSquareSet whole(Size size) {
    BasicSquareSet set;
    for (int row = 0; row < size.rows; ++row) set.rows[row] = static_cast<Row>(low_bits64(size.columns));
    return set;
  }

  constexpr bool contains(Square square) const { return (rows[square.row] >> square.column & 1) != 0; }
  constexpr void insert(Square square) { rows[square.row] |= Row{1} << square.column; }
  constexpr void erase(Square square) { rows[square.row] &= ~(Row{1} << square.column); }

  QUEENS_SHARED int count() const {
    int total = 0;
    for (const Row row : rows) total += count_bits(row);
    return total;
  }

  friend constexpr bool operator==(const BasicSquareSet&, const BasicSquareSet&) = default;
};

using SquareSet = BasicSquareSet<u32>;
using WideSquareSet = BasicSquareSet<u64>;
static_assert(SquareSet::longest_side == max_side && WideSquareSet::longest_side == max_lines_side);

}  // namespace queens
