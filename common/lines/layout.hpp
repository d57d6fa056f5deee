// The numbers in a node's relaxation: their fixed-point scales, where they lie, and how fast they move.
#pragma once

#include <algorithm>

#include "common/lines/node.hpp"

namespace queens::lines {

using Fixed = std::int16_t;

inline constexpr int whole_queen = 1000;  // a slot's greatest share

// Prices stay in this range, so that the sum of a square's four fits.
inline constexpr int least_price = -2000;
inline constexpr int most_price = 8000;

// A cell's greatest weight, which stands for one safe square. No line's load can then pass most_price.
constexpr int whole_cell(Size size) { return std::min(1000, most_price / std::max(size.rows, size.columns)); }

// Offsets into a node's fields. A child inherits all of those before `inherited`.
struct FieldOffsets {
  static constexpr int granule = 8;  // they are copied this many at a time

  int shares = 0;   // per square
  int weights;      // per square
  int usage;        // per line: the sum of its slots' shares
  int loads;        // per line: the sum of its cells' weights
  int bonuses;      // per line: its price less its load
  int queen_price;  // one: what a queen must gain to keep her share
  int inherited;
  int status;  // per line
  int terms;   // per line: its part in the next sweep; at the end, its verdict
  int fields;

  explicit constexpr FieldOffsets(const Board& board)
      : weights(board.square_count()),
        usage(weights + board.square_count()),
        loads(usage + board.line_count()),
        bonuses(loads + board.line_count()),
        queen_price(bonuses + board.line_count()),
        inherited(divide_up(queen_price + 1, granule) * granule),
        status(inherited),
        terms(status + board.line_count()),
        fields(terms + board.line_count()) {}

  // Where a root starts: the queens spread evenly, and no weight anywhere.
  constexpr Fixed cold(const Board& board, int field) const {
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
// were fitted by experiment, and affect only speed.
struct Steps {
  Fixed share;
  Fixed weight;
  Fixed bonus;
  Fixed queen_price;
};

QUEENS_SHARED Steps steps_for(const Board& board, const Node& node) {
  const auto fraction = [](float value) { return static_cast<Fixed>(32768 * std::min(value, 0.99F)); };
  const float scale = static_cast<float>(whole_cell(board.size)) / whole_queen;
  const float slots = node.slots;
  const float cells = node.cells;
  return {fraction(8.0F / (slots + 12) / scale), fraction(std::min(0.5F, 31 / (cells + 340)) * scale),
          fraction(440 / (slots + 1100) * scale), fraction(36 / (slots + 110) * scale)};
}

}  // namespace queens::lines
