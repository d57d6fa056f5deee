// The lines search decides, a line at a time, whether a row, column or diagonal holds a queen. This is its state.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "common/square_set.hpp"
#include "common/symmetry.hpp"

namespace queens::lines {

// Square (r, c) lies on row r, column c, diagonal c - r + (rows - 1) and antidiagonal c + r. So a shift turns a row's
// mask of columns into its mask of diagonals, and back.
enum Direction : int { row_lines, column_lines, diagonal_lines, antidiagonal_lines };
inline constexpr int direction_count = 4;

// A mask per direction.
using LineMasks = std::array<u64, direction_count>;

struct Line {
  int direction = 0;
  int index = 0;
  constexpr u64 bit() const { return u64{1} << index; }
};

// A problem, in the form that the search reads.
struct Board {
  Size size;
  int queens = 0;  // besides the placed ones
  bool independent = false;
  bool total = false;
  SymmetryGroup group;
  SquareSet allowed;  // for those queens
  LineMasks given{};  // the lines of the placed ones

  constexpr int lines(int direction) const {
    return direction == row_lines ? size.rows : direction == column_lines ? size.columns : size.rows + size.columns - 1;
  }
  constexpr u64 all(int direction) const { return (u64{1} << lines(direction)) - 1; }

  // Arrays with an entry per line hold the directions one after another.
  constexpr int first(int direction) const {
    return direction <= column_lines ? direction * size.rows
                                     : (direction - 1) * (size.rows + size.columns) - (direction - 2);
  }
  constexpr int line_count() const { return first(direction_count); }
  constexpr int square_count() const { return size.rows * size.columns; }

  // The columns in which a row meets the set's diagonals, and its antidiagonals.
  constexpr u32 diagonals_in(const LineMasks& set, int row) const {
    return set[diagonal_lines] >> (size.rows - 1 - row);
  }
  static constexpr u32 antidiagonals_in(const LineMasks& set, int row) { return set[antidiagonal_lines] >> row; }

  // The columns in which a row lies on none of the set's lines.
  constexpr u32 clear_of(const LineMasks& set, int row) const {
    if ((set[row_lines] >> row & 1) != 0) return 0;
    return all(column_lines) & ~(set[column_lines] | diagonals_in(set, row) | antidiagonals_in(set, row));
  }

  // The lines through some squares of one row.
  constexpr LineMasks lines_through(int row, u64 columns) const {
    return {u64{columns != 0} << row, columns, columns << (size.rows - 1 - row), columns << row};
  }
};

constexpr void add_lines(LineMasks& set, const LineMasks& more) {
  for (int direction = 0; direction < direction_count; ++direction) set[direction] |= more[direction];
}

// All placements that have a queen on each needed line and none on any empty line. A *slot* is an allowed square on no
// empty line, where a queen may still go. A *cell* is a square on no needed line, which may still end up safe.
struct Node {
  LineMasks needed{};
  LineMasks empty{};
  u32 part = 0;       // its position in the worker's list
  u16 slots = 0;      // how many, once settled
  u16 cells = 0;      // likewise
  u8 ties = 0;        // the symmetries that may yet keep the occupied rows and columns, as in SymmetryGroup
  bool warm = false;  // whether it inherits a parent's relaxation

  constexpr u64 undecided(const Board& board, int direction) const {
    return board.all(direction) & ~(needed[direction] | empty[direction]);
  }
  // The needed lines that no placed queen stands on.
  constexpr u64 waiting(const Board& board, int direction) const { return needed[direction] & ~board.given[direction]; }
  constexpr u32 slots_in(const Board& board, int row) const {
    return board.allowed.rows[row] & board.clear_of(empty, row);
  }
  constexpr u32 cells_in(const Board& board, int row) const { return board.clear_of(needed, row); }
  constexpr void decide(Line line, bool occupied) { (occupied ? needed : empty)[line.direction] |= line.bit(); }
};

}  // namespace queens::lines
