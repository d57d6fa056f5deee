// The lines search decides, a line at a time, whether a row, column or diagonal holds a queen. This is its state.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "common/square_set.hpp"
#include "common/symmetry.hpp"

namespace queens::lines {

// Square (r, c) lies on row r, column c, diagonal c - r + (rows - 1) and antidiagonal c + r. So a shift turns a row's
// mask of columns into its mask of diagonals, and back.
enum Family : int { row_lines, column_lines, diagonal_lines, antidiagonal_lines };
inline constexpr int family_count = 4;

// A mask per family.
using LineSet = std::array<u64, family_count>;

struct Line {
  int family = 0;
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
  LineSet given{};    // the lines of the placed ones

  constexpr int lines(int family) const {
    return family == row_lines ? size.rows : family == column_lines ? size.columns : size.rows + size.columns - 1;
  }
  constexpr u64 all(int family) const { return (u64{1} << lines(family)) - 1; }

  // Arrays with an entry per line hold the families one after another.
  constexpr int first(int family) const {
    return family <= column_lines ? family * size.rows : (family - 1) * (size.rows + size.columns) - (family - 2);
  }
  constexpr int line_count() const { return first(family_count); }
  constexpr int square_count() const { return size.rows * size.columns; }

  // The columns in which a row meets the set's diagonals, and its antidiagonals.
  constexpr u32 diagonals_in(const LineSet& set, int row) const { return set[diagonal_lines] >> (size.rows - 1 - row); }
  static constexpr u32 antidiagonals_in(const LineSet& set, int row) { return set[antidiagonal_lines] >> row; }

  // The columns in which a row lies on none of the set's lines.
  constexpr u32 clear_of(const LineSet& set, int row) const {
    if ((set[row_lines] >> row & 1) != 0) return 0;
    return all(column_lines) & ~(set[column_lines] | diagonals_in(set, row) | antidiagonals_in(set, row));
  }

  // The lines through some squares of one row.
  constexpr LineSet lines_through(int row, u64 columns) const {
    return {u64{columns != 0} << row, columns, columns << (size.rows - 1 - row), columns << row};
  }
};

constexpr void add_lines(LineSet& set, const LineSet& more) {
  for (int family = 0; family < family_count; ++family) set[family] |= more[family];
}

// All placements that have a queen on each needed line and none on any empty line. A *slot* is an allowed square on no
// empty line, where a queen may still go. A *cell* is a square on no needed line, which may still end up safe.
struct Node {
  LineSet needed{};
  LineSet empty{};
  u32 part = 0;       // its position in the worker's list
  u16 slots = 0;      // how many, once settled
  u16 cells = 0;      // likewise
  u8 ties = 0;        // the symmetries that may yet keep the occupied rows and columns, as in SymmetryGroup
  bool warm = false;  // whether it inherits a parent's relaxation

  constexpr u64 undecided(const Board& board, int family) const {
    return board.all(family) & ~(needed[family] | empty[family]);
  }
  // The needed lines that no placed queen stands on.
  constexpr u64 waiting(const Board& board, int family) const { return needed[family] & ~board.given[family]; }
  constexpr u32 slots_in(const Board& board, int row) const {
    return board.allowed.rows[row] & board.clear_of(empty, row);
  }
  constexpr u32 cells_in(const Board& board, int row) const { return board.clear_of(needed, row); }
  constexpr void decide(Line line, bool occupied) { (occupied ? needed : empty)[line.family] |= line.bit(); }
};

}  // namespace queens::lines
