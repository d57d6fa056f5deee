// The frame is the rectangle of the outermost empty rows and columns. No line crosses it in more than two squares, and
// near n / 2 queens there are barely enough lines to cover it, so counting decides many of them.
#pragma once

#include <algorithm>

#include "common/lines/node.hpp"

namespace queens::lines {

// Whether, whichever rows and columns they take, the queens have too few diagonals for the squares where the frame
// meets empty ones. That refutes any number below (n - 1) / 2 at once.
QUEENS_SHARED bool too_few_for_any_frame(const Board& board, int bound) {
  const auto most = [&](int direction) { return board.queens + count_bits(board.given[direction]); };
  const int rows = board.size.rows - most(row_lines);
  const int columns = board.size.columns - most(column_lines);
  return rows >= 2 && columns >= 2 &&
         2 * (rows + columns - 2 - most(diagonal_lines) - most(antidiagonal_lines)) > bound;
}

// Some cells of the frame, and the lines that hold one of them or two.
template <class Mask>
struct FrameCells {
  int count = 0;
  Masks<Mask> once{};  // or more
  Masks<Mask> twice{};

  constexpr void add(int cells, const Masks<Mask>& lines) {
    count += cells;
    for (int direction = 0; direction < direction_count; ++direction) {
      twice[direction] |= once[direction] & lines[direction];
      once[direction] |= lines[direction];
    }
  }
  QUEENS_SHARED void add_row(const Board& board, int row, u64 columns) {
    add(count_bits(columns), board.lines_through<Mask>(row, columns));
  }
  QUEENS_SHARED void add_column(const Board& board, int column, u64 rows) {
    add(count_bits(rows),
        {rows, 0, Mask{reverse_bits64(rows, board.size.rows)} << (column & 63), Mask{rows} << (column & 63)});
  }
};

// Each direction can occupy only so many more lines. The best of them must reach all but `bound` of the cells, and a
// line is decided if the other choice would lose more than they have to spare. Adds such decisions to `next`.
template <class Mask>
QUEENS_SHARED bool can_cover(const Board& board, const BasicNode<Mask>& node, const FrameCells<Mask>& cells, int bound,
                             BasicNode<Mask>& next) {
  std::array<int, direction_count> last_in;    // the cells on the worst line that is taken
  std::array<int, direction_count> first_out;  // and on the best that is left
  int slack = bound - cells.count;
  for (int direction = 0; direction < direction_count; ++direction) {
    const Mask undecided = node.undecided(board, direction);
    const int left = board.queens - count_bits(node.waiting(board, direction));
    const int once = count_bits(cells.once[direction] & undecided);
    const int twice = count_bits(cells.twice[direction] & undecided);
    slack += std::min(left, once) + std::min(left, twice);
    last_in[direction] = (once >= left ? 1 : 0) + (twice >= left ? 1 : 0);
    first_out[direction] = (once > left ? 1 : 0) + (twice > left ? 1 : 0);
  }
  if (slack < 0 || slack > 1) return slack > 1;
  for (int direction = 0; direction < direction_count; ++direction) {
    const auto at_least = [&](int load) {
      return load <= 0 ? ~Mask{0} : load == 1 ? cells.once[direction] : load == 2 ? cells.twice[direction] : 0;
    };
    next.empty[direction] |= node.undecided(board, direction) & ~at_least(last_in[direction] - slack);
    next.needed[direction] |= node.undecided(board, direction) & at_least(first_out[direction] + slack + 1);
  }
  return true;
}

// Once the frame is known, tests its top and bottom, its sides, and all of it. False if one cannot be covered.
template <class Mask>
QUEENS_SHARED bool cover_frame(const Board& board, const BasicNode<Mask>& node, int bound, BasicNode<Mask>& next) {
  const auto rows = static_cast<u64>(node.spare(board, row_lines));
  const auto columns = static_cast<u64>(node.spare(board, column_lines));
  if ((rows & (rows - 1)) == 0 || (columns & (columns - 1)) == 0) return true;
  const int top = lowest_index(rows);
  const int bottom = highest_index(rows);
  const int left = lowest_index(columns);
  const int right = highest_index(columns);
  const u64 end_rows = u64{1} << top | u64{1} << bottom;
  const u64 end_columns = u64{1} << left | u64{1} << right;
  if (((end_rows & ~node.empty[row_lines]) | (end_columns & ~node.empty[column_lines])) != 0) return true;

  FrameCells<Mask> across;
  FrameCells<Mask> down;
  across.add_row(board, top, node.cells_in(board, top));
  across.add_row(board, bottom, node.cells_in(board, bottom));
  FrameCells<Mask> whole = across;
  for (int side = 0; side < 2; ++side) {
    const int column = side == 0 ? left : right;
    const u64 cells = rows & ~static_cast<u64>(node.needed[antidiagonal_lines] >> (column & 63)) &
                      ~reverse_bits64(static_cast<u64>(node.needed[diagonal_lines] >> (column & 63)), board.size.rows);
    down.add_column(board, column, cells);
    whole.add_column(board, column, cells & ~end_rows);
  }
  return can_cover(board, node, across, bound, next) && can_cover(board, node, down, bound, next) &&
         can_cover(board, node, whole, bound, next);
}

}  // namespace queens::lines
