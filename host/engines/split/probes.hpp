// The probing side of a join on the CPU. Each placement is cut into pieces of two queens. A table says what each piece
// allows in the current tile, so a probe costs one AND a piece, for 512 pairs.
#pragma once

#include <vector>

#include "host/engines/split/buffer.hpp"
#include "host/engines/split/work.hpp"

namespace queens::split {

// A probe's code has four bits for each queen's column, so each of its bytes names a piece. The pieces that it has no
// room for are in the probe's extra word, below its group.
inline constexpr int code_pieces = 4;
inline constexpr int most_plane_pieces = 5;
constexpr u32 group_of(u32 extra) { return extra >> 16; }

// Pieces are filled up with spare queens, which attack nothing. Two queens never share a column, so no piece is 0.
constexpr int spare_column(int queen) { return queen % 2; }

// Counting by planes takes four probes at a time, and ends each group with five markers. A marker passes every sieve,
// fits nothing, and says how far off the next group is.
inline constexpr u32 markers_per_group = 5;
constexpr u32 marker(u32 left) { return left << 8; }

struct Probes {
  Probes(const ListKey& key, Counting how);
  size_t bytes() const { return windows.bytes() + codes.bytes() + extras.bytes() + group_ends.size() * sizeof(u32); }

  Counting counting;
  QuarterRows rows;
  DiagonalShift window_start;
  int pieces = 0;

  Buffer<u32> windows;  // each probe's diagonals within the window
  Buffer<u32> codes;
  Buffer<u32> extras;  // only when counting by hit, or for more pieces
  std::vector<u32> group_ends;
};

}  // namespace queens::split
