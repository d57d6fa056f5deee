// The step of the row-by-row search, for both backends. docs/backtracking.md describes the search.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens::backtrack {

// A row that must take a queen, as seen from an earlier one.
struct Level {
  u32 allowed = 0;
  u32 distance = 0;
};

// How the piece attacks, besides along its row, its column and the diagonal that moves left going down.
struct Moves {
  u32 wrap = 0;         // the side of a torus, or 0
  u32 rightward = ~0U;  // 0 for a semi-queen, who lacks the other diagonal
  bool leaps = false;   // as a knight; never on a torus
};

// The rows still to fill, from the top down. All other queens have been taken out of the allowed squares.
struct Layout {
  std::array<u32, max_side> allowed{};
  std::array<u8, max_side> rows{};
  int depth = 0;
  Moves moves;

  constexpr void add(int row, u32 columns) {
    rows[depth] = static_cast<u8>(row);
    allowed[depth++] = columns;
  }

  // The level that comes `steps` after `level`, or else the last one.
  constexpr Level ahead(int level, int steps) const {
    const int later = level + steps < depth ? level + steps : depth - 1;
    return {allowed[later], static_cast<u32>(rows[later] - rows[level])};
  }
};

// Queens on the first levels of a layout, as the next level sees them. Bit c stands for column c.
struct alignas(16) Node {
  u32 columns = 0;
  u32 rightward = 0;  // the diagonals that move right going down
  u32 leftward = 0;
  // The level's safe squares that are still to be searched. An amazon on the row just above adds her own column, which
  // cannot be mistaken for one of them. That keeps a node to a single load on a GPU.
  u32 untried = 0;
};

constexpr u32 choices_of(const Node& node, Moves moves) {
  return moves.leaps ? node.untried & ~node.columns : node.untried;
}

QUEENS_SHARED int level_of(const Node& node) { return count_bits(node.columns); }

constexpr Node root_of(const Layout& layout) { return {0, 0, 0, layout.allowed[0]}; }

// For a distance from 1 to width - 1.
constexpr u32 rotate(u32 columns, u32 distance, u32 width) {
  return (columns << distance | columns >> (width - distance)) & (~u32{0} >> (32 - width));
}

// What level `next` sees once `queen`, a single bit, is on the node's own level.
constexpr Node advance(const Node& node, u32 queen, Level next, Moves moves) {
  const u32 wrap = moves.wrap;
  const u32 columns = node.columns | queen;
  const u32 right = node.rightward | (queen & moves.rightward);
  const u32 left = node.leftward | queen;
  const u32 rightward = wrap != 0 ? rotate(right, next.distance, wrap) : right << next.distance;
  const u32 leftward = wrap != 0 ? rotate(left, wrap - next.distance, wrap) : left >> next.distance;
  const u32 safe = next.allowed & ~(columns | rightward | leftward);
  if (!moves.leaps || next.distance > 2) return {columns, rightward, leftward, safe};
  const bool adjacent = next.distance == 1;
  const u32 one_above = adjacent ? queen : 0;
  const u32 two_above = adjacent ? node.untried & node.columns : queen;
  const u32 leapt_to = one_above << 2 | one_above >> 2 | two_above << 1 | two_above >> 1;
  return {columns, rightward, leftward, (safe & ~leapt_to) | one_above};
}

}  // namespace queens::backtrack
