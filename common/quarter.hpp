// One quarter of the board: the squares where rows of one parity cross columns of one parity.
//
// Rows and columns are numbered within their parity, so a quarter is a small board of its own, and its lists do not
// depend on where it lies. Only a join needs to know how two quarters are offset.
#pragma once

#include <array>

#include "common/bits.hpp"

namespace queens::split {

inline constexpr int max_quarter_side = 16;
// The spread bound allows no colour more than 24 queens on a board up to 32.
inline constexpr int max_quarter_queens = 12;

// Lines of one parity: bit i is the i-th of them.
using LineSet = u32;

// Rising diagonals in the low half and falling ones in the high half. Both run with the column.
using DiagonalSet = u64;
constexpr int rising_index(int row, int column) { return row + column; }
constexpr int falling_index(int row, int column) { return max_quarter_side - 1 - row + column; }
constexpr DiagonalSet diagonals_through(int row, int column) {
  return u64{1} << rising_index(row, column) | u64{1} << (32 + falling_index(row, column));
}

// The columns of a row that lie on these diagonals, and some beyond the quarter.
constexpr u32 attacked_columns(DiagonalSet diagonals, int row) {
  return static_cast<u32>(diagonals >> rising_index(row, 0) | diagonals >> (32 + falling_index(row, 0)));
}

// Four bits a queen, the first row's lowest.
using ColumnCode = u64;

// The rows that are to hold a queen each, and the columns open to it.
struct QuarterRows {
  int queens = 0;
  std::array<u8, max_quarter_queens> row{};
  std::array<u16, max_quarter_queens> allowed{};
};

// Calls visit(diagonals, code, columns left) for each peaceful way to put queens `first` to `end - 1` in `columns`,
// avoiding `used`. The code doubles as the stack, so a GPU thread keeps the whole search in registers.
template <class Visit>
QUEENS_SHARED void for_each_placement(const QuarterRows& rows, int first, int end, LineSet columns, DiagonalSet used,
                                      Visit&& visit) {
  ColumnCode code = 0;
  LineSet untried = ~0U;
  for (int queen = first;;) {
    LineSet open = 0;
    if (queen == end) {
      visit(used, code, columns);
    } else {
      open = columns & untried & rows.allowed[queen] & ~attacked_columns(used, rows.row[queen]);
    }
    if (open == 0 && queen-- == first) return;
    // Placing a queen and taking it back flip the same bits.
    const int column = open != 0 ? lowest_index(open) : static_cast<int>(code >> 4 * queen);
    used ^= diagonals_through(rows.row[queen], column);
    columns ^= 1U << column;
    code ^= static_cast<ColumnCode>(column) << 4 * queen;
    untried = open != 0 ? ~0U : ~1U << column;
    queen += open != 0 ? 1 : 0;
  }
}

// A shift of diagonal numbers in each direction.
struct DiagonalShift {
  int rising = 0;
  int falling = 0;
  friend constexpr DiagonalShift operator+(DiagonalShift a, DiagonalShift b) {
    return {a.rising + b.rising, a.falling + b.falling};
  }
};

// Sixteen diagonals of each direction, from `start` on. Sieving looks at the busiest alone, to fit 32 bits.
constexpr u32 window(DiagonalSet diagonals, DiagonalShift start) {
  const auto sixteen = [](u64 half, int from) {
    return static_cast<u32>((from < 0 ? half << -from : half >> from) & 0xffff);
  };
  return sixteen(diagonals & 0xffffffff, start.rising) | sixteen(diagonals >> 32, start.falling) << 16;
}

// The diagonals that a window stands for. It must have none below index 0.
constexpr DiagonalSet from_window(u32 bits, DiagonalShift start) {
  const auto half = [](u64 sixteen, int from) { return from < 0 ? sixteen >> -from : sixteen << from; };
  return half(bits & 0xffff, start.rising) | half(bits >> 16, start.falling) << 32;
}

// The window that these rows use most.
constexpr DiagonalShift busiest_window(const QuarterRows& rows, int width) {
  int sum = 0;
  for (int queen = 0; queen < rows.queens; ++queen) sum += rows.row[queen];
  const int middle_row = rows.queens > 0 ? (2 * sum + rows.queens) / (2 * rows.queens) : 0;
  return {rising_index(middle_row, width / 2) - 8, falling_index(middle_row, width / 2) - 8};
}

}  // namespace queens::split
