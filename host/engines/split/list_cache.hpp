// The lists of one count, shared by its workers under the memory budget.
//
// Tiles and cells last for a run. Probes last for a layer if all of them fit, and otherwise for a unit.
#pragma once

#include <optional>
#include <semaphore>

#include "host/engines/split/cache.hpp"
#include "host/engines/split/numbering.hpp"
#include "host/engines/split/tiles.hpp"
#include "host/search/search.hpp"

namespace queens::split {

class ListCache {
 public:
  explicit ListCache(const Numbering& numbering) : numbering_(numbering) {}

  // Throws InputError if `memory` is too little for one worker.
  void prepare(u64 memory, int workers);

  // Lets only as many threads hold their buffers as the budget has room for.
  class Permit {
   public:
    explicit Permit(std::counting_semaphore<>& permits) : permits_(permits) { permits_.acquire(); }
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;
    ~Permit() { permits_.release(); }

   private:
    std::counting_semaphore<>& permits_;
  };
  Permit worker_permit() { return Permit(*permits_); }
  bool permits_are_scarce() const { return permits_are_scarce_; }

  // One worker's hold on the lists of the unit that it is working on.
  class User;

 private:
  using ProbeCache = Cache<std::pair<ListKey, Counting>, Probes>;
  struct RunCaches {
    explicit RunCaches(Budget& budget) : tiles(budget), columns(budget) {}
    Cache<std::pair<ListKey, Counting>, Tiles> tiles;
    Cache<u32, Columns> columns;
  };

  const Numbering& numbering_;
  Budget run_budget_;
  Budget probe_budget_;
  std::optional<std::counting_semaphore<>> permits_;
  std::optional<std::counting_semaphore<>> planner_permits_;
  bool permits_are_scarce_ = false;
  u64 planners_ = 1;
  u64 slice_ = 0;
  WhileUsed<const Layer::Run*, RunCaches> runs_;
  WhileUsed<std::pair<const Layer*, u64>, ProbeCache> probes_;
};

class ListCache::User {
 public:
  explicit User(ListCache& cache) : cache_(cache) {}

  void move_to(u64 unit, Control& control);
  const Layer& layer() const { return *layer_; }
  const Layer::Run& run() const { return *run_; }
  const Rows& rows() const { return rows_; }

  std::shared_ptr<const Columns> columns(u32 part);
  std::shared_future<std::shared_ptr<const Tiles>> request_tiles(const Join& join, Counting counting);
  std::shared_ptr<const Probes> probes(const Join& join, const Rectangle& rectangle, Counting counting);
  // How many lists there is the memory to plan at once.
  u64 planners() const { return cache_.planners_; }
  bool keeps_tiles() const { return !run_caches_->tiles.full(); }

  // Seconds spent since the last call on lists that later units will reuse.
  double take_setup_seconds() { return setup_seconds_.exchange(0); }

 private:
  void thin_out(const Layer& layer, u64 unit, Control& control);
  template <class Build>
  auto timed(Build build, double share = 1);

  ListCache& cache_;
  std::optional<u64> unit_;
  const Layer* layer_ = nullptr;
  const Layer::Run* run_ = nullptr;
  Rows rows_;
  bool probes_last_ = false;
  std::shared_ptr<RunCaches> run_caches_;
  std::shared_ptr<ProbeCache> probe_cache_;
  std::atomic<double> setup_seconds_ = 0;
};

}  // namespace queens::split
