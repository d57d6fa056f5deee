// The join on the CPU: for each pair of column sets, how many pairs of placements share no diagonal.
#pragma once

#include <deque>
#include <span>

#include "host/engines/split/partition.hpp"
#include "host/engines/split/probes.hpp"
#include "host/engines/split/short_list.hpp"
#include "host/engines/split/tiles.hpp"

namespace queens::split {

// A table has a row for each byte of a code. The few more keep the tables' busy rows in different sets of the cache.
inline constexpr size_t table_pitch = 256 + 20;

// A code with each byte turned into 16 bits, the offset of its piece's row. Loads bound the join, so this is one load.
using Offsets = u64;

// One thread's buffers, kept from join to join.
struct JoinScratch {
  // A list of probes. The first is the whole, which needs only its bit rows here, and the others are sieved copies.
  struct List {
    Buffer<u32> windows, codes, extras;
    Buffer<TileRow> avoids;
  };
  struct Side {
    std::array<List, Tiles::most_lists> lists;
    Buffer<u32> codes, extras;  // of the probes that meet the current tile
    Buffer<Offsets> offsets;
  };
  std::deque<Side> sides;  // for each Probing
  std::vector<TileRow> tables = std::vector<TileRow>(max_quarter_queens / 2 * table_pitch);
  Buffer<TileRow> bytes;
  u64 probes_tested = 0;  // against a tile each
};

// A list of probes, and where its counts go.
struct Probing {
  const Probes* probes;
  u32 groups;            // from the list's first on
  DiagonalShift offset;  // from the probes' diagonal numbers to the tiles'
  // For each list of the tiles' stack, its counts by [tiled group x pitch + probing group], or null if they are not
  // wanted. They are zero at first, and aligned for a vector.
  ShortList<u32*, max_quarter_side> counts;
  u32 pitch;  // a multiple of Rectangle::pitch_unit
};

// Counting by planes pays for this many probing groups at a time, however few there are.
inline constexpr u32 block_groups = sizeof(TileRow);

// Several short lists of probes fill their blocks better than one. Counting by hit takes only one.
// Throws Cancelled, or std::overflow_error if a count passes 31 bits.
void run_join(const Tiles& tiles, std::span<const Probing> probings, JoinScratch& scratch, const Control& control);

// How many times as long a join takes on this processor's vectors as on AVX-512.
double join_slowdown();

}  // namespace queens::split
