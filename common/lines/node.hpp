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

// A mask per direction. Nodes are stored in 128 bits, and the inner loops work in 64 where the board allows.
template <class Mask>
using Masks = std::array<Mask, direction_count>;
using LineMasks = Masks<u128>;

template <class To, class From>
constexpr Masks<To> masks_as(const Masks<From>& set) {
  return {static_cast<To>(set[0]), static_cast<To>(set[1]), static_cast<To>(set[2]), static_cast<To>(set[3])};
}

template <class Mask>
constexpr void add_lines(Masks<Mask>& set, const Masks<Mask>& more) {
  for (int direction = 0; direction < direction_count; ++direction) set[direction] |= more[direction];
}

struct Line {
  int direction = 0;
  int index = 0;
  constexpr u128 bit() const { return u128{1} << index; }
};

// A problem, in the form that the search reads.
struct Board {
  Size size;
  int queens = 0;  // besides the placed ones
  bool independent = false;
  bool total = false;
  SymmetryGroup group;
  WideSquareSet allowed;  // for those queens
  LineMasks all{};        // every line
  LineMasks given{};      // the lines of the placed ones
  int room = 0;        // by how many lines the queens' rows and columns pass the mean side; it only guides the search
  int whole_cell = 0;  // the weight that stands for one safe square

  // Whether 64 bits hold the lines of a direction, and 32 a row.
  constexpr bool is_narrow() const { return size.rows <= max_side && size.columns <= max_side; }

  // Whether the bound may count on each queen sharing a line. Independent ones never do.
  constexpr bool queens_must_share() const { return total && !independent; }
  // Whether the relaxation's steps allow for that too, which on a small board costs more than it saves.
  constexpr bool steers_by_sharing() const { return queens_must_share() && size.rows + size.columns > 28; }

  constexpr int lines(int direction) const {
    return direction == row_lines ? size.rows : direction == column_lines ? size.columns : size.rows + size.columns - 1;
  }

  // Arrays with an entry per line hold the directions one after another.
  constexpr int first(int direction) const {
    return direction <= column_lines ? direction * size.rows
                                     : (direction - 1) * (size.rows + size.columns) - (direction - 2);
  }
  constexpr int line_count() const { return first(direction_count); }
  constexpr int square_count() const { return size.rows * size.columns; }

  // The columns in which a row meets the set's diagonals, and its antidiagonals. `& 63` changes no shift, and spares
  // the code for a longer one.
  template <class Mask>
  constexpr u64 diagonals_in(const Masks<Mask>& set, int row) const {
    return static_cast<u64>(set[diagonal_lines] >> ((size.rows - 1 - row) & 63));
  }
  template <class Mask>
  static constexpr u64 antidiagonals_in(const Masks<Mask>& set, int row) {
    return static_cast<u64>(set[antidiagonal_lines] >> (row & 63));
  }

  // The columns in which a row lies on none of the set's lines.
  template <class Mask>
  constexpr u64 clear_of(const Masks<Mask>& set, int row) const {
    if ((static_cast<u64>(set[row_lines]) >> row & 1) != 0) return 0;
    return static_cast<u64>(all[column_lines] & ~set[column_lines]) &
           ~(diagonals_in(set, row) | antidiagonals_in(set, row));
  }

  // The lines through some squares of one row.
  template <class Mask = u128>
  constexpr Masks<Mask> lines_through(int row, u64 columns) const {
    return {u64{columns != 0} << row, columns, Mask{columns} << ((size.rows - 1 - row) & 63),
            Mask{columns} << (row & 63)};
  }
};

// All placements that have a queen on each needed line and none on any empty line. A *slot* is an allowed square on no
// empty line, where a queen may still go. A *cell* is a square on no needed line, which may still end up safe.
template <class Mask>
struct BasicNode {
  Masks<Mask> needed{};
  Masks<Mask> empty{};
  u32 part = 0;       // its position in the worker's list
  u32 proof = 0;      // its step in the certificate, if one is being written
  u16 slots = 0;      // how many, once settled
  u16 cells = 0;      // likewise
  u16 ties = 0;       // the symmetries that may yet keep the occupied rows and columns, as in SymmetryGroup
  u8 caution = 0;     // how far its relaxation's steps are shortened, since its ancestors' diverged
  bool warm = false;  // whether it inherits a parent's relaxation

  template <class Other>
  constexpr BasicNode<Other> as() const {
    return {masks_as<Other>(needed), masks_as<Other>(empty), part, proof, slots, cells, ties, caution, warm};
  }

  // The lines that are not empty, and those that are not needed.
  constexpr Mask live(const Board& board, int direction) const {
    return static_cast<Mask>(board.all[direction]) & ~empty[direction];
  }
  constexpr Mask spare(const Board& board, int direction) const {
    return static_cast<Mask>(board.all[direction]) & ~needed[direction];
  }
  constexpr Mask undecided(const Board& board, int direction) const {
    return live(board, direction) & ~needed[direction];
  }
  // The needed lines that no placed queen stands on.
  constexpr Mask waiting(const Board& board, int direction) const {
    return needed[direction] & ~static_cast<Mask>(board.given[direction]);
  }
  constexpr u64 slots_in(const Board& board, int row) const {
    return board.allowed.rows[row] & board.clear_of(empty, row);
  }
  constexpr u64 cells_in(const Board& board, int row) const { return board.clear_of(needed, row); }

  // Every index is constant, so that a GPU can keep the node in registers.
  constexpr void decide(Line line, bool occupied) {
    const Mask bit = Mask{1} << line.index;
    for (int direction = 0; direction < direction_count; ++direction) {
      needed[direction] |= direction == line.direction && occupied ? bit : 0;
      empty[direction] |= direction == line.direction && !occupied ? bit : 0;
    }
  }
};
using Node = BasicNode<u128>;

}  // namespace queens::lines
