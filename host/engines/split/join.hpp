// The join on the CPU: for each pair of column sets, how many pairs of placements share no diagonal.
#pragma once

#include <memory>

#include "host/engines/split/tiles.hpp"
#include "host/search/search.hpp"

namespace queens::split {

// One thread's buffers, kept from join to join.
struct JoinScratch {
  std::array<SieveBuffer, 2 * max_quarter_queens + 2> levels;
  // What each piece allows in the current tile. A row is written before it is read, and most are never touched.
  std::unique_ptr<TileRow[]> tables = std::make_unique_for_overwrite<TileRow[]>(most_pieces * pieces_per_table);
  std::vector<TileRow> running;  // by probing group
  u64 probes_tested = 0;         // against a tile each
};

struct JoinTask {
  const Join& join;
  const Tiles& tiles;
  const Probes& probes;  // may hold more groups than the join asks for
  Counting counting;
  u32* counts;  // added to, by [tiled group x pitch + probing group], modulo 2^32
  u32 pitch;
};

// Returns the number of pairs that fit. If the run is cancelled meanwhile, the result is incomplete.
u64 run_join(const JoinTask& task, JoinScratch& scratch, const Control& control);

// The faster way for a colour with this many queens, on this processor.
Counting best_counting(int board, int queens);

}  // namespace queens::split
