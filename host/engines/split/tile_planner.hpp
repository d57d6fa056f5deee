// Sorts a list into tiles whose placements share busy diagonals. A probe that uses one of those fits nothing in the
// tile and is never tested, which spares from a fifth to 99% of the work.
#pragma once

#include <span>
#include <vector>

#include "common/tile.hpp"
#include "host/engines/split/probes.hpp"

namespace queens::split {

inline constexpr u32 empty_slot = ~0U;
using TileSlots = std::array<u32, tile_bits>;  // indices into the list

// What a plan is for. The probes are those of a typical join, whose rows are not known yet.
struct TileUse {
  TileLayout layout;
  Counting counting;
  int probe_queens;
  u32 probe_groups;
  double probes;
  u64 slice = ~u64{0};  // a longer list is planned this many placements at a time, for want of memory
};

// The list is in group order. Counting by lane gets one group in each byte, filled from its lowest bit.
std::vector<TileSlots> plan_tiles(std::span<const DiagonalSet> placements, std::span<const u16> groups,
                                  const TileUse& use);

}  // namespace queens::split
