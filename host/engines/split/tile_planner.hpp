// Sorts a list into tiles whose placements share busy diagonals. A probe that uses one of those fits nothing in the
// tile and is never tested, which spares from a fifth to 99.9% of the work.
#pragma once

#include <span>
#include <vector>

#include "common/tile.hpp"
#include "host/engines/split/work.hpp"
#include "host/search/search.hpp"

namespace queens::split {

// What a plan is for. The probes are those of a typical join, whose rows are not known yet.
struct TileUse {
  TileLayout layout;
  Counting counting;
  int probe_queens;
  u32 probe_groups;
  double probes;
  u64 slice = ~u64{0};  // a longer list is planned this many placements at a time, for want of memory
};

// The diagonals that tiles may share: the sixteen longest each way.
constexpr DiagonalShift tile_window(TileLayout layout) { return {layout.side - 1 - 8, falling_index(0, 0) - 8}; }

// The share of the probes that avoid each diagonal of that window.
std::array<double, 32> spared_shares(const TileUse& use);

inline constexpr u32 empty_slot = ~0U;
using TileSlots = std::array<u32, tile_bits>;  // indices into the list
struct TilePlan {
  u32 shared = 0;  // diagonals of the window that all its placements use
  TileSlots slots{};
};

// Throws Cancelled.
std::vector<TilePlan> plan_tiles(std::span<const DiagonalSet> placements, const TileUse& use, const Control& control);

}  // namespace queens::split
