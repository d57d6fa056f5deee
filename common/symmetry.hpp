// The board's eight rotations and reflections.
#pragma once

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens {

// The flips come first and the transpose last, so the first four also serve rectangles.
enum class Symmetry : u8 {
  identity = 0,
  flip_rows = 1,
  flip_columns = 2,
  half_turn = 3,
  transpose = 4,
  quarter_turn = 5,  // clockwise
  three_quarter_turn = 6,
  anti_transpose = 7,
};
inline constexpr int symmetry_count = 8;

constexpr bool flips_rows(Symmetry symmetry) { return (static_cast<u8>(symmetry) & 1) != 0; }
constexpr bool flips_columns(Symmetry symmetry) { return (static_cast<u8>(symmetry) & 2) != 0; }
constexpr bool transposes(Symmetry symmetry) { return (static_cast<u8>(symmetry) & 4) != 0; }

constexpr Square image(Square square, Symmetry symmetry, Size size) {
  const int row = flips_rows(symmetry) ? size.rows - 1 - square.row : square.row;
  const int column = flips_columns(symmetry) ? size.columns - 1 - square.column : square.column;
  return transposes(symmetry) ? Square{column, row} : Square{row, column};
}

// A subgroup of the eight: bit s stands for Symmetry{s}.
struct SymmetryGroup {
  u8 members = 1;

  static constexpr SymmetryGroup of(Size size) { return {static_cast<u8>(size.is_square() ? 0xff : 0x0f)}; }
  constexpr bool contains(Symmetry symmetry) const { return (members >> static_cast<u8>(symmetry) & 1) != 0; }
  QUEENS_SHARED int order() const { return count_bits(members); }
};

}  // namespace queens
