// The tiled side of a join, for both backends. One list serves thousands of joins, which pays for planning it well.
#pragma once

#include <vector>

#include "common/tile.hpp"
#include "host/engines/split/tile_planner.hpp"

namespace queens::split {

struct Tiles {
  Tiles(const ListKey& key, const TileUse& use);
  size_t bytes() const { return heads.size() * sizeof(TileHead) + rows.size() * sizeof(TileRow); }

  TileLayout layout;
  std::vector<TileHead> heads;
  std::vector<TileRow> rows;  // layout.rows() for each tile

  // An order of sieving in which tiles with diagonals in common share the work. Each step sieves the probes left by
  // the last step one level up, then joins the next `tiles` tiles.
  struct Step {
    int level = 0;
    u32 tiles = 0;
    DiagonalSet shared = 0;
    bool has_children = false;
  };
  std::vector<Step> steps;

 private:
  void add(std::span<const DiagonalSet> placements, std::span<const u16> groups, const TileUse& use);
};

}  // namespace queens::split
