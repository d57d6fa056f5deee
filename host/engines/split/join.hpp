// The join on the CPU: for each pair of column sets, how many pairs of placements share no diagonal.
#pragma once

#include <span>

#include "host/engines/split/probes.hpp"
#include "host/engines/split/sieve.hpp"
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
  std::array<List, Tiles::most_lists> lists;
  Buffer<u32> codes, places;  // of the probes that meet the current tile
  Buffer<Offsets> offsets;
  std::vector<TileRow> tables = std::vector<TileRow>(max_quarter_queens / 2 * table_pitch);
  Buffer<TileRow> bytes;
  Buffer<u32*> wide_rows;
  u64 probes_tested = 0;  // against a tile each
};

struct JoinTask {
  const Tiles& tiles;
  const Probes& probes;
  u32 groups;            // of the probes, from the first on
  DiagonalShift offset;  // from the probes' diagonal numbers to the tiles'
  // For each of the tiles' lists, its counts by [tiled group x pitch + probing group], or null if they are not wanted.
  // They are zero at first, and aligned for a vector.
  std::span<u32* const> counts;
  u32 pitch;  // a multiple of Rectangle::pitch_unit
};

// Throws Cancelled, or std::overflow_error if a count passes 32 bits.
void run_join(const JoinTask& task, JoinScratch& scratch, const Control& control);

}  // namespace queens::split
