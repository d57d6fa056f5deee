// The tiles and cells that stay on one card, for all the threads that feed it, and how its memory is shared out.
#pragma once

#include <algorithm>
#include <mutex>
#include <tuple>

#include "host/engines/split/cache.hpp"
#include "host/engines/split/workers.hpp"
#include "kernels/pool.hpp"
#include "kernels/split.hpp"

namespace queens::split {

struct ResidentTiles {
  gpu::Pool::Arrays memory;
  DeviceTiles device;
  double passing = 1;  // as in DeviceJoins::Join
  size_t bytes() const { return memory.bytes; }
};

struct ResidentColumns {
  gpu::Pool::Arrays memory;  // the cells, by class
  std::array<u32, cell_classes> cells{};
  std::array<std::vector<Rectangle>, 2> rectangles;
  std::array<u32, 2> plane_size{};
  size_t bytes() const { return memory.bytes; }
};

struct Residents {
  // What does not fit the budget is sent again for each batch.
  struct OfRun {
    explicit OfRun(Budget& budget) : tiles(budget), columns(budget) {}
    Cache<Stack, ResidentTiles> tiles;
    Cache<std::tuple<u32, u32, u32>, ResidentColumns> columns;  // by part, piece and number of pieces
  };

  // A fifth is left over, for the stack that each worker may hold beyond its share. The pool adds up to a quarter to
  // it.
  explicit Residents(u64 free)
      : worker_bytes(std::min(free / 5, u64{8} << 30)),
        most_stack_bytes(free / 5 / workers_per_gpu / 5 * 4),
        pool(free / 32) {
    static_assert(workers_per_gpu <= 3);
    budget.set(free / 5 * 4 - workers_per_gpu * worker_bytes - free / 32);
  }

  // Of each worker's own memory. The rest is for its blocks' lists, and for buffers to grow.
  u64 most_counts() const { return worker_bytes / 3 / (sizeof(u32) + 1); }
  double most_probes() const { return static_cast<double>(worker_bytes) / 4 / (sizeof(u64) + sizeof(u32)); }
  u64 most_sent_bytes() const { return worker_bytes / 16; }

  const u64 worker_bytes;
  const u64 most_stack_bytes;
  gpu::Pool pool;
  Budget budget;
  WhileUsed<const Layer::Run*, OfRun> runs;
  std::mutex timing;  // held by a worker that needs the card to itself
};

}  // namespace queens::split
