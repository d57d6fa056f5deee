// A tile is 512 placements of a quarter, stored transposed: for each diagonal, a bit row of the placements that avoid
// it. The placements that fit a queen of the other quarter are then the AND of two rows.
#pragma once

#include "common/quarter.hpp"

namespace queens::split {

inline constexpr int tile_bits = 512;

struct alignas(64) TileRow {
  std::array<u64, tile_bits / 64> words;
};

struct TileHead {
  DiagonalSet shared;                // every placement here uses these, so no probe that does can fit
  std::array<u16, tile_bits> group;  // each placement's column set
};

// Row 0 marks the placements that exist. Rows follow for the diagonals that cross a quarter of this side.
struct TileLayout {
  int side = 0;

  constexpr int diagonals() const { return 2 * side - 1; }
  constexpr int rows() const { return 1 + 2 * diagonals(); }
  // Every placement avoids a diagonal that misses the quarter, so row 0 stands in for those.
  constexpr int rising_row(int index) const { return index >= 0 && index < diagonals() ? 1 + index : 0; }
  constexpr int falling_row(int index) const {
    const int row = rising_row(index - falling_index(side - 1, 0));
    return row == 0 ? 0 : diagonals() + row;
  }

  // The two rows for a probing queen, whose diagonal numbers are `offset` short of the tile's.
  constexpr std::array<int, 2> rows_for(int row, int column, DiagonalShift offset) const {
    return {rising_row(rising_index(row, column) + offset.rising),
            falling_row(falling_index(row, column) + offset.falling)};
  }
};

}  // namespace queens::split
