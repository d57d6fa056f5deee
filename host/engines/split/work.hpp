// A part of the count, as both backends see it: joins that fill planes of counts, and terms that multiply them out.
//
//   subtotal = sum over terms and cells of  weight x (colour 0's count) x (the sum of colour 1's counts)
#pragma once

#include <array>
#include <compare>
#include <vector>

#include "common/quarter.hpp"
#include "common/split_cell.hpp"

namespace queens::split {

// How a join counts the pairs that fit.
enum class Counting {
  by_planes,  // every slot of a tile has a counter for each probing group: for many hits, and up to 10 queens a quarter
  by_hit,     // hits are looked up one by one
};

// The column sets that one quarter takes, in rank order. Each is a group of its lists.
struct Family {
  int width = 0;
  int queens = 0;
  std::vector<LineSet> sets;
  std::vector<u16> index_of;                    // by set
  std::array<u16, max_quarter_side> allowed{};  // by row
};

// Names the placements on some rows, for a stretch of a family's column sets.
struct ListKey {
  const Family* family = nullptr;
  LineSet rows = 0;
  u32 first = 0;
  u32 groups = 0;

  QuarterRows quarter_rows() const {
    QuarterRows quarter;
    for (LineSet rest = rows; rest != 0; rest &= rest - 1, ++quarter.queens) {
      quarter.row[quarter.queens] = static_cast<u8>(lowest_index(rest));
      quarter.allowed[quarter.queens] = family->allowed[lowest_index(rest)];
    }
    return quarter;
  }
  friend auto operator<=>(const ListKey&, const ListKey&) = default;
};

// Lists that are tiled as one: the same column sets, on several sets of rows. The longer the whole, the more diagonals
// its tiles can share.
using Stack = std::vector<ListKey>;
inline constexpr u32 most_stack_groups = 1 << 16;

// One colour's rows. The tiled quarter's are the even rows, and the probing quarter's the odd ones, moved down by
// 2 x shift. Translates have the same shape, and so the same lists.
struct Shape {
  LineSet tiled = 0;
  LineSet probing = 0;
  int shift = 0;
  int when = 0;          // a batch joins its shapes in this order
  bool possible = true;  // false if the spread bound leaves no placement
};

// A colour's counts for one shape, by tiled and probing column set, as they lie in its plane.
struct Rectangle {
  ListKey tiled;  // the rows come from the shape
  ListKey probing;
  u32 probing_block = 0;  // the groups that higher ranks will reach, if the list is worth keeping for them
  int parity = 0;         // of the tiled columns
  u32 offset = 0;
  u32 pitch = 0;  // a multiple of pitch_unit
  static constexpr u32 pitch_unit = 16;

  bool empty() const { return tiled.groups == 0 || probing.groups == 0; }
  // From the probes' diagonal numbers to the tiles', for a shape's shift.
  DiagonalShift shifted(int shift) const { return {shift + 1 - parity, -shift - parity}; }
};

// The column side of a part. It depends on A's rank alone, so many units share it.
struct Columns {
  std::array<std::vector<Rectangle>, 2> rectangles;  // by colour
  std::array<u32, 2> plane_size{};
  std::array<std::vector<Cell>, cell_classes> cells;

  size_t bytes() const {
    size_t total = 0;
    for (const auto& list : cells) total += list.capacity() * sizeof(Cell);
    return total;
  }
};

// The row side of a part, the same for all the parts of a unit.
struct Rows {
  std::array<std::vector<Shape>, 2> shapes;  // by colour
  std::vector<Term> terms;

  // The shapes that some term uses, a bit for each.
  u32 needed(int colour) const {
    u32 bits = 0;
    for (const Term& term : terms) bits |= colour == 0 ? 1U << term.shape : term.partners;
    return bits;
  }
};

}  // namespace queens::split
