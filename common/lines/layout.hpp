// The numbers in a node's relaxation: their fixed-point scales, where they lie, and how fast they move.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/lines/node.hpp"

namespace queens::lines {

using Fixed = std::int16_t;

inline constexpr int whole_queen = 1000;  // a slot's greatest share

// Prices stay in this range, so that the sum of a square's four fits.
inline constexpr int least_price = -2000;
inline constexpr int most_price = 8000;

// With no weight above this, no line's load can pass most_price.
constexpr int safe_weight(Size size) { return std::min(1000, most_price / std::max(size.rows, size.columns)); }

// The weight that stands for one safe square. Where none is allowed only the weights' ratios matter, and few are large.
// So a large board can use a finer scale, as long as its loads fit 16 bits.
constexpr int whole_cell_for(Size size, int bound) {
  const int side = std::max(size.rows, size.columns);
  return bound == 0 && side > 24 ? std::min(1000, 4 * most_price / side) : safe_weight(size);
}

// Offsets into a node's fields. A child inherits all of those before `inherited`.
struct FieldOffsets {
  static constexpr int granule = 8;  // they are copied this many at a time

  int shares = 0;   // per square
  int weights;      // per square
  int usage;        // per line: the sum of its slots' shares
  int loads;        // per line: the sum of its cells' weights
  int bonuses;      // per line: its price less its load
  int row_shares;   // per row: as usage, but counting a shared line in full
  int most_weight;  // one: what no weight may pass
  int queen_price;  // one: what a queen must gain to keep her share
  int inherited;
  int status;  // per line
  int terms;   // per line: its part in the next sweep; at the end, its price
  int fields;

  explicit constexpr FieldOffsets(const Board& board)
      : weights(board.square_count()),
        usage(weights + board.square_count()),
        loads(usage + board.line_count()),
        bonuses(loads + board.line_count()),
        row_shares(bonuses + board.line_count()),
        most_weight(row_shares + (board.steers_by_sharing() ? board.size.rows : 0)),
        queen_price(most_weight + 1),
        inherited(divide_up(queen_price + 1, granule) * granule),
        status(inherited),
        terms(status + board.line_count()),
        fields(terms + board.line_count()) {}

  // Where a root starts: the queens spread evenly, and no weight anywhere.
  constexpr Fixed cold(const Board& board, int field) const {
    if (field == most_weight) return static_cast<Fixed>(board.whole_cell);
    return field < weights ? std::min(board.queens * whole_queen / board.square_count(), int{whole_queen}) : 0;
  }
};

enum Status : Fixed { undecided_line, empty_line, needed_line };

// A given line asks for no further queen, and the cells on it are left out of every sweep.
constexpr Status status_of(const Board& board, const Node& node, Line line) {
  if ((node.empty[line.direction] & line.bit()) != 0) return empty_line;
  return (node.waiting(board, line.direction) & line.bit()) != 0 ? needed_line : undecided_line;
}

// Step sizes, in 32768ths. The more squares share a line, the smaller a step must be not to overshoot. The constants
// were found by trial, against the measure in bench/fit-costs.py, and affect only speed.
struct Steps {
  Fixed share;
  Fixed weight;
  Fixed bonus;
  Fixed queen_price;
};

// No product here is added to anything, so no compiler can fuse the two, and every processor takes the same steps.
QUEENS_SHARED Steps steps_for(const Board& board, const Node& node) {
  const auto fraction = [](float value) { return static_cast<Fixed>(32768 * std::min(value, 0.99F)); };
  // A line holds about the square root of the squares, so on a large board the steps need shrink only as fast as that.
  const float daring = 16.0F / static_cast<float>(16 + node.caution);
  const auto longer = [&](float squares) { return squares <= 1 ? 1 : std::max(1.0F, daring * sqrtf(squares)); };
  const float scale = static_cast<float>(board.whole_cell) / whole_queen;
  const float slots = node.slots;
  const float cells = node.cells;
  return {fraction(longer(slots / 230) * 8 / (slots + 12) / scale),
          fraction(longer(cells / 500) * std::min(0.5F, 31 / (cells + 340)) * scale),
          fraction(440 / (slots + 1100) * scale), fraction(36 / (slots + 110) * scale)};
}

// More rounds leave fewer nodes, but no less work.
constexpr int rounds_for(Size size) { return std::clamp((size.rows + size.columns) / 2 - 3, 22, 36); }

// A vast slack means that the steps have diverged, and then the subtree would be vast too.
constexpr u8 next_caution(const Board& board, int caution, int bound, int slack) {
  const bool diverged = slack > (bound + 8) * board.whole_cell;
  return static_cast<u8>(std::clamp(caution + (diverged ? 3 : -1), 0, 64));
}

}  // namespace queens::lines
