// The lines that some queens hold, for searches that take rows in any order.
#pragma once

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens {

struct Attacks {
  u64 falling = 0;  // bit 31 + column - row
  u64 rising = 0;   // bit column + row
  u32 rows = 0;
  u32 columns = 0;

  // `wrap` is the side of a torus, or 0. A diagonal of a torus is two of the flat board's.
  static constexpr Attacks of(Square queen, int wrap) {
    const auto with_twins = [wrap](u64 line) { return line | line << wrap | line >> wrap; };
    return {with_twins(u64{1} << (31 + queen.column - queen.row)), with_twins(u64{1} << (queen.column + queen.row)),
            u32{1} << queen.row, u32{1} << queen.column};
  }

  // The attacked columns of a row that holds no queen.
  constexpr u32 in_row(int row) const { return columns | static_cast<u32>(falling >> (31 - row) | rising >> row); }
  constexpr bool has_row(int row) const { return (rows >> row & 1) != 0; }
  constexpr bool reach(Square square) const {
    return has_row(square.row) || (in_row(square.row) >> square.column & 1) != 0;
  }

  friend constexpr Attacks operator|(const Attacks& a, const Attacks& b) {
    return {a.falling | b.falling, a.rising | b.rising, a.rows | b.rows, a.columns | b.columns};
  }
};

}  // namespace queens
