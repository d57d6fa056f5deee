#include "host/reference/semi_audit.hpp"

#include <unordered_map>

namespace queens::reference {
namespace {

// The placements on some rows of one colour, by the columns that they hold.
struct ColourWalk {
  const SquareSet usable;
  const int side;
  const int colour;
  const Control& control;
  std::unordered_map<u32, u64> ways;

  void fill(u32 rows, u32 columns, u64 diagonals) {
    if (rows == 0) {
      ++ways[columns];
      return;
    }
    if (count_bits(rows) > 6 && control.cancelled()) return;
    const int row = lowest_index(rows);
    for (int column = (row + colour) % 2; column < side; column += 2) {
      if (!usable.contains({row, column}) || (columns >> column & 1) != 0 || (diagonals >> (row + column) & 1) != 0)
        continue;
      fill(rows & (rows - 1), columns | u32{1} << column, diagonals | u64{1} << (row + column));
    }
  }
};

}  // namespace

Count semi_queens_by_colour(const Puzzle& puzzle, u32 rows, const Control& control) {
  const int side = puzzle.size.rows;
  ColourWalk even{puzzle.usable(), side, 0, control};
  ColourWalk odd{puzzle.usable(), side, 1, control};
  even.fill(rows, 0, 0);
  odd.fill(rows ^ low_bits(side), 0, 0);
  Count total = 0;
  for (const auto& [columns, ways] : even.ways) total += Count{ways} * odd.ways[columns ^ low_bits(side)];
  return total;
}

}  // namespace queens::reference
