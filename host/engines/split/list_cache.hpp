// The tiles and cells of one count, shared by its GPU workers under the memory budget. They last for a run.
#pragma once

#include <optional>

#include "host/engines/split/cache.hpp"
#include "host/engines/split/numbering.hpp"
#include "host/engines/split/tiles.hpp"
#include "host/search/search.hpp"

namespace queens::split {

// The larger a colour's share of the queens, the rarer its hits.
inline constexpr int usual_hit_percent = 62;
constexpr Counting counting_for(int board, int queens, int hit_percent) {
  return 100 * queens < hit_percent * board ? Counting::by_lane : Counting::by_hit;
}

class ListCache {
 public:
  explicit ListCache(const Numbering& numbering) : numbering_(numbering) {}

  void prepare(u64 memory, int workers);

  // One worker's hold on the lists of the unit that it is working on.
  class User;

 private:
  struct RunCaches {
    explicit RunCaches(Budget& budget) : tiles(budget), columns(budget) {}
    Cache<std::pair<ListKey, Counting>, Tiles> tiles;
    Cache<u32, Columns> columns;
  };

  const Numbering& numbering_;
  Budget run_budget_;
  std::optional<Permits> planner_permits_;
  u64 planners_ = 1;
  u64 slice_ = 0;
  WhileUsed<const Layer::Run*, RunCaches> runs_;
};

class ListCache::User {
 public:
  explicit User(ListCache& cache) : cache_(cache) {}

  void move_to(u64 unit, Control& control);
  const Layer& layer() const { return *layer_; }
  const Layer::Run& run() const { return *run_; }
  const Rows& rows() const { return rows_; }

  // These throw Cancelled.
  std::shared_ptr<const Columns> columns(u32 part, const Control& control);
  std::shared_ptr<const Tiles> tiles(const Join& join, Counting counting, const Control& control);
  // How many lists there is the memory to plan at once.
  u64 planners() const { return cache_.planners_; }

 private:
  void thin_out(const Layer& layer, u64 unit, Control& control);

  ListCache& cache_;
  std::optional<u64> unit_;
  const Layer* layer_ = nullptr;
  const Layer::Run* run_ = nullptr;
  Rows rows_;
  std::shared_ptr<RunCaches> run_caches_;
};

}  // namespace queens::split
