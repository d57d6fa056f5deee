// The lists of one count, shared by its workers under the memory budget.
//
// Tiles and cells last for a run. Probes last for a layer if most of them fit, and otherwise for a batch.
#pragma once

#include <optional>

#include "host/engines/split/cache.hpp"
#include "host/engines/split/memory_plan.hpp"
#include "host/engines/split/probes.hpp"
#include "host/engines/split/tiles.hpp"

namespace queens::split {

Stack stack_of(const Batch::Join& join, const Rectangle& rectangle);

class ListStore {
 public:
  explicit ListStore(const Numbering& numbering) : numbering_(numbering) {}

  // Throws InputError if `memory` is too little for one worker.
  void prepare(u64 memory, int workers);
  // For tests.
  void adjust_plans(const std::function<void(MemoryPlan&)>& adjust) {
    for (auto& [layer, share] : shares_) adjust(share.plan);
  }
  const Numbering& numbering() const { return numbering_; }

  // Keeps the lists that a worker last used alive between its batches.
  class Hold;
  // A worker's access to the lists for one batch.
  class Visit;

 private:
  using TileCache = Cache<std::pair<Stack, Counting>, Tiles>;
  using ProbeCache = Cache<std::pair<ListKey, Counting>, Probes>;
  struct LayerShare {
    LayerShare(const Layer& layer, u64 memory, int threads);
    MemoryPlan plan;
    bool scarce;  // some threads must wait for their turn
    Permits workers;
    Permits planners;
    Budget probe_budget;
  };
  struct RunLists {
    explicit RunLists(u64 limit, u64 expected) : bytes(std::min(limit, expected)) { budget.set(limit); }
    u64 bytes;  // a guess
    int visits = 0;
    Budget budget;
    TileCache tiles{budget};
    Cache<std::pair<u32, u32>, Columns> columns{budget};
  };

  bool make_room(const RunLists& lists);

  const Numbering& numbering_;
  std::map<const Layer*, LayerShare> shares_;
  WhileUsed<const Layer::Run*, RunLists> runs_;
  WhileUsed<std::pair<const Layer*, u64>, ProbeCache> probes_;
  std::mutex visits_mutex_;
  std::condition_variable visit_ended_;
};

class ListStore::Hold {
  friend class Visit;
  std::shared_ptr<RunLists> run_;
  std::shared_ptr<ProbeCache> probes_;
};

// Everything here throws Cancelled, and may be called from several threads.
class ListStore::Visit {
 public:
  // A worker whose planes are on a card need not wait for its turn among the others.
  enum class Buffers { on_host, on_card };

  // Waits until there is the memory for these parts, which are one of gather()'s groups.
  Visit(ListStore& store, Hold& hold, std::span<const Part> parts, const Control& control,
        Buffers buffers = Buffers::on_host);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  const Layer& layer() const { return unit_.layer; }
  const Layer::Run& run() const { return unit_.run; }
  const MemoryPlan& plan() const { return share_.plan; }
  // Whether the worker must free its buffers before the visit ends.
  bool memory_is_scarce() const { return share_.scarce; }
  JoinOrder order() const { return lone_ ? JoinOrder::by_stack : plan().order; }
  // A small card limits the tiles of one stack.
  Batch batch(u64 most_stack_bytes = ~u64{0}) const;

  // Whether an estimate should time a sample of the batch, and not all of it.
  bool worth_sampling() const;
  // For an estimate. The share of the batches that plan a given stack, in a whole run.
  double replanned() const;
  // The time that this visit has spent on lists, less its share of them in a whole run.
  double setup_seconds() const { return setup_seconds_; }

  TileUse tile_use(const Rectangle& rectangle, Counting counting) const;

  // Of one of the plan's pieces of the part.
  std::shared_ptr<const Columns> columns(u32 piece);
  // If another thread is planning these tiles, this one calls meanwhile() before it waits.
  std::shared_ptr<const Tiles> tiles(
      const Batch::Join& join, const Rectangle& rectangle, Counting counting,
      const std::function<void()>& meanwhile = [] {});
  // Plans them for later, unless another thread is at it or there is no room to keep them.
  void plan_ahead(const Batch::Join& join, const Rectangle& rectangle, Counting counting);
  // For the rectangle's probing groups from `first` on: groups_at_a_time() of them, or all that are left, or more.
  std::shared_ptr<const Probes> probes(const Batch::Join& join, const Rectangle& rectangle, u32 first,
                                       Counting counting);

 private:
  Tiles plan_tiles(const Stack& stack, const Rectangle& rectangle, Counting counting);

  template <class Build>
  auto timed(double own_share, Build build);

  ListStore& store_;
  Hold& hold_;
  std::span<const Part> parts_;
  const Control& control_;
  Numbering::Unit unit_;
  LayerShare& share_;
  // A unit without the rest of its batch, as in a check, gains nothing from stacks. It keeps no tiles.
  bool lone_;
  std::shared_ptr<RunLists> lists_;
  std::optional<Permits::Held> permit_;
  std::atomic<double> setup_seconds_ = 0;
};

}  // namespace queens::split
