// The tiled side of a join, for both backends. One list serves thousands of joins, which pays for planning it well.
#pragma once

#include <span>
#include <vector>

#include "common/tile.hpp"
#include "host/engines/split/buffer.hpp"
#include "host/engines/split/tile_planner.hpp"

namespace queens::split {

class Tiles {
 public:
  // Throws Cancelled.
  Tiles(const Stack& stack, const TileUse& use, const Control& control);
  size_t bytes() const { return count_ * (sizeof(TileHead) + layout.rows() * sizeof(TileRow)); }

  std::span<const TileHead> heads() const { return {heads_.data(), count_}; }
  std::span<const TileRow> rows() const { return {rows_.data(), count_ * layout.rows()}; }
  const TileRow* rows_of(size_t tile) const { return &rows_[tile * layout.rows()]; }

  TileLayout layout;
  u32 groups = 0;  // those of the stack's first list, then those of its second, and so on

  // An order of sieving in which tiles with diagonals in common share the work. List 0 is all the probes. A step takes
  // the probes of one list that avoid `shared`. They meet the next `tiles` tiles, or with none they become the next
  // list.
  struct Step {
    DiagonalSet shared = 0;
    DiagonalSet later = 0;  // what a new list will be sieved by
    u32 list = 0;
    u32 tiles = 0;
  };
  static constexpr size_t most_lists = 2 * max_quarter_queens + 2;
  std::vector<Step> steps;
  DiagonalSet sieved = 0;  // what list 0 will be sieved by

 private:
  void add(std::span<const DiagonalSet> placements, std::span<const u16> group_of, const TileUse& use,
           const Control& control);

  Buffer<TileHead> heads_;
  Buffer<TileRow> rows_;  // layout.rows() for each tile
  size_t count_ = 0;
};

}  // namespace queens::split
