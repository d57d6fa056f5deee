// The step of the row-by-row search, for both backends. docs/backtracking.md describes the search.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens::backtrack {

// Diagonals as seen `distance` rows further on, for a distance below the width. Bit c is column c. Bits past the width
// may be set in the result, and do no harm.
constexpr u32 slide_right(u32 columns, u32 distance, u32 width, bool torus) {
  if (!torus || distance == 0) return columns << distance;
  return (columns << distance | columns >> (width - distance)) & (~u32{0} >> (32 - width));
}

constexpr u32 slide_left(u32 columns, u32 distance, u32 width, bool torus) {
  return torus && distance != 0 ? slide_right(columns, width - distance, width, true) : columns >> distance;
}

// A row that must take a queen.
struct Level {
  u32 allowed = 0;
  u32 gap = 0;  // rows since the level before
};

// The rows still to fill, from the top down. The queens outside them have been taken out of the allowed squares.
struct Layout {
  std::array<Level, max_side> levels{};
  u32 depth = 0;
  u32 width = 0;
  bool torus = false;
};

// Queens on the first levels of a layout, as the next level sees them.
struct alignas(16) Node {
  u32 columns = 0;
  u32 rightward = 0;  // the diagonals that move right going down
  u32 leftward = 0;
  u32 untried = 0;  // the level's safe squares that are still to be searched
};

QUEENS_SHARED int level_of(const Node& node) { return count_bits(node.columns); }

constexpr Node root_of(const Layout& layout) { return {0, 0, 0, layout.levels[0].allowed}; }

// The node on level `next` after adding `queen`, a single bit; or none, to look ahead.
constexpr Node advance(const Node& node, u32 queen, Level next, u32 width, bool torus) {
  const u32 columns = node.columns | queen;
  const u32 rightward = slide_right(node.rightward | queen, next.gap, width, torus);
  const u32 leftward = slide_left(node.leftward | queen, next.gap, width, torus);
  return {columns, rightward, leftward, next.allowed & ~(columns | rightward | leftward)};
}

}  // namespace queens::backtrack
