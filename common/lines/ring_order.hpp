// Rows and columns from the outside in: top, bottom, left and right, then the next ring. Units are prefixes in this
// order, and of the images of a choice of rows and columns, the search keeps the one that is least in it.
#pragma once

#include <algorithm>

#include "common/lines/node.hpp"

namespace queens::lines {

inline constexpr int no_rank = 4 * max_lines_side;

// The least rank among some rows and columns.
QUEENS_SHARED int first_rank(Size size, u64 rows, u64 columns) {
  const auto outermost = [](u64 set, int length) {
    return std::min(4 * lowest_index(set), 4 * (length - 1 - highest_index(set)) + 1);
  };
  const int of_rows = rows != 0 ? outermost(rows, size.rows) : no_rank;
  return columns != 0 ? std::min(of_rows, outermost(columns, size.columns) + 2) : of_rows;
}

constexpr Line line_of_rank(Size size, int rank) {
  const int direction = rank / 2 % 2;
  const int length = direction == row_lines ? size.rows : size.columns;
  return {direction, rank % 2 == 0 ? rank / 4 : length - 1 - rank / 4};
}

// False if, however the node is completed, an image of its rows and columns is less. Drops from its ties each symmetry
// whose image is sure to be greater. Once all rows and columns are decided, the ties are their stabiliser.
template <class Mask>
QUEENS_SHARED bool may_be_least(const Board& board, BasicNode<Mask>& node) {
  const Size size = board.size;
  const auto moved = [&](u64 rows, u64 columns, Symmetry symmetry) {
    if (flips_rows(symmetry)) rows = reverse_bits64(rows, size.rows);
    if (flips_columns(symmetry)) columns = reverse_bits64(columns, size.columns);
    return transposes(symmetry) ? std::array<u64, 2>{columns, rows} : std::array<u64, 2>{rows, columns};
  };
  const auto rows = static_cast<u64>(node.needed[row_lines]);
  const auto columns = static_cast<u64>(node.needed[column_lines]);
  const auto open_rows = static_cast<u64>(node.undecided(board, row_lines));
  const auto open_columns = static_cast<u64>(node.undecided(board, column_lines));
  for (u32 rest = node.ties & ~1U; rest != 0; rest &= rest - 1) {
    const auto symmetry = static_cast<Symmetry>(lowest_index(rest));
    const auto needed = moved(rows, columns, symmetry);
    const auto open = moved(open_rows, open_columns, symmetry);
    const int differs = first_rank(size, rows ^ needed[0], columns ^ needed[1]);
    if (differs >= first_rank(size, open_rows | open[0], open_columns | open[1])) continue;
    const Line line = line_of_rank(size, differs);
    if (((line.direction == row_lines ? rows : columns) >> line.index & 1) != 0) return false;
    node.ties ^= lowest_bit(rest);
  }
  return true;
}

}  // namespace queens::lines
