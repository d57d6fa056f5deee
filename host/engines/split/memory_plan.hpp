// Shares the memory budget out for one layer: among planning, the workers' own buffers, and the lists that they share.
// With less memory the count is the same, but slower.
#pragma once

#include "host/engines/split/batch.hpp"

namespace queens::split {

// A join on the CPU takes this many probing groups at a time, or its counts fall out of cache.
u32 groups_at_a_time(Counting counting);

struct MemoryPlan {
  MemoryPlan(const Layer& layer, u64 memory, int threads);

  // Guesses what a run's tiles and cells take.
  u64 run_bytes(const Layer& layer, const Layer::Run& run) const;
  // The stackings, lowered until no stack's tiles take more than this.
  std::array<Stacking, 2> stackings_within(const Layer& layer, u64 bytes) const;

  std::array<Stacking, 2> stackings;
  JoinOrder order = JoinOrder::by_turn;  // by stack where a run's tiles do not fit, and some are planned for each batch
  u32 pieces = 1;                        // that a part is cut into, to make its planes smaller
  u64 slice = 0;                         // as in TileUse
  int planners = 1;
  int workers = 1;
  u64 run_budget = 0;
  u64 probe_budget = 0;
  bool probes_last = false;  // for the layer, or else for a batch
  u64 least_memory = 0;      // for one worker
};

}  // namespace queens::split
