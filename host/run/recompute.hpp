// Runs a worker outside the queue, for checks and estimates.
#pragma once

#include <atomic>
#include <functional>

#include "host/search/record.hpp"

namespace queens {

struct Recomputed {
  Deliveries deliveries;  // short of some parts if it was cancelled
  double setup_seconds = 0;
  double skipped_seconds = 0;  // as in Control
};

enum class Purpose { tallies, timing };
Recomputed recompute(Worker& worker, std::span<const Part> parts, int bound, const std::function<bool()>& cancelled,
                     Purpose purpose = Purpose::tallies);

// Runs `work` on `count` threads, and `poll` now and then on this one. If any of them throws, it sets `abandoned`,
// waits for the rest, and passes that on.
void run_threads(std::size_t count, const std::function<void(std::size_t)>& work, const std::function<void()>& poll,
                 std::atomic<bool>& abandoned);

// For a worker that returns early although nothing cancelled it.
[[noreturn]] void fail_for_undelivered_parts();

}  // namespace queens
