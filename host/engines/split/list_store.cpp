#include "host/engines/split/list_store.hpp"

#include <fmt/format.h>

#include "host/engines/split/costs.hpp"
#include "host/search/stopwatch.hpp"
#include "queens/errors.hpp"

namespace queens::split {

Stack stack_of(const Batch::Join& join, const Rectangle& rectangle) {
  Stack stack(join.tiled.size(), rectangle.tiled);
  for (size_t at = 0; at < stack.size(); ++at) stack[at].rows = join.tiled[at];
  return stack;
}

ListStore::LayerShare::LayerShare(const Layer& layer, u64 memory, int threads)
    : plan(layer, memory, threads), scarce(plan.workers < threads), workers(plan.workers), planners(plan.planners) {
  probe_budget.set(plan.probe_budget);
}

void ListStore::prepare(u64 memory, int workers) {
  shares_.clear();
  u64 least = 0;
  for (const Layer& layer : numbering_.layers())
    least = std::max(least, shares_.try_emplace(&layer, layer, memory, workers).first->second.plan.least_memory);
  if (memory < least) {
    throw InputError(fmt::format("this count needs {}M of memory at least, and has {}M; raise `memory`",
                                 divide_up<u64>(least, 1 << 20), memory >> 20));
  }
}

// Where one run's tiles leave no room for the next one's, the next waits for the last batches of the first.
bool ListStore::make_room(const RunLists& lists) {
  if (lists.visits > 0) return true;
  const auto runs = runs_.all();
  u64 visited = lists.bytes;
  u64 held = 0;
  for (const auto& other : runs) {
    held += other->bytes;
    if (other->visits > 0) visited += other->bytes;
  }
  if (visited > lists.budget.limit() && visited > lists.bytes) return false;
  for (const auto& other : runs) {
    if (held <= lists.budget.limit() || other->visits > 0 || other.get() == &lists) continue;
    other->tiles.clear();
    other->columns.clear();
  }
  return true;
}

ListStore::Visit::Visit(ListStore& store, Hold& hold, std::span<const Part> parts, const Control& control,
                        Buffers buffers)
    : store_(store),
      hold_(hold),
      parts_(parts),
      control_(control),
      unit_(store.numbering_.locate(parts[0].unit)),
      share_(store.shares_.at(&unit_.layer)),
      lone_(parts.size() == 1 && layer().scheme().turns()) {
  if (buffers == Buffers::on_host) permit_.emplace(share_.workers, control);
  const u64 first = store.numbering_.batch(parts[0].unit).first;
  hold.probes_ = store.probes_.get({&layer(), plan().probes_last ? 0 : first}, share_.probe_budget);
  if (lone_ || control.only_timing()) {
    lists_ = std::make_shared<RunLists>(0, 0);
  } else {
    hold.run_ = lists_ = store.runs_.get(&run(), plan().run_budget, plan().run_bytes(layer(), run()));
  }
  std::unique_lock lock(store.visits_mutex_);
  if (lists_->bytes > 0) wait_until(store.visit_ended_, lock, control, [&] { return store.make_room(*lists_); });
  ++lists_->visits;
}

ListStore::Visit::~Visit() {
  const std::scoped_lock lock(store_.visits_mutex_);
  if (--lists_->visits == 0) store_.visit_ended_.notify_all();
}

Batch ListStore::Visit::batch(u64 most_stack_bytes) const {
  return {store_.numbering_, parts_,
          lone_ ? std::array<Stacking, 2>{} : plan().stackings_within(layer(), most_stack_bytes), order()};
}

bool ListStore::Visit::worth_sampling() const {
  constexpr u64 least_cost = 10'000'000;  // of one part of one set D, in modelled nanoseconds
  return run().cost_of_d / layer().parts(run()) > least_cost;
}

double ListStore::Visit::replanned() const {
  const auto kept = static_cast<double>(plan().run_budget) / static_cast<double>(1 + plan().run_bytes(layer(), run()));
  const Units batch = store_.numbering_.batch(parts_[0].unit);
  const double batches = static_cast<double>(run().units) / static_cast<double>(batch.end - batch.first);
  return lone_ ? 1 : std::max(1 - kept, 1 / batches);
}

template <class Build>
auto ListStore::Visit::timed(double own_share, Build build) {
  return [this, own_share, build] {
    const Stopwatch spent;
    auto value = build();
    setup_seconds_ += (1 - own_share) * spent.seconds();
    return value;
  };
}

std::shared_ptr<const Columns> ListStore::Visit::columns(u32 piece) {
  const u32 part = parts_[0].index;
  return lists_->columns.get(
      {part, piece}, timed(replanned(), [&] { return layer().columns(run(), part, piece, plan().pieces); }), control_);
}

TileUse ListStore::Visit::tile_use(const Rectangle& rectangle, Counting counting) const {
  const int queens = rectangle.probing.family->queens;
  const u32 groups = std::clamp(rectangle.probing.groups, 1U, groups_at_a_time(counting));
  const double probes = groups * placements_per_group(queens, layer().scheme().board());
  return {{store_.numbering_.quarter_side()}, counting, queens, groups, probes, plan().slice};
}

Tiles ListStore::Visit::plan_tiles(const Stack& stack, const Rectangle& rectangle, Counting counting) {
  const Permits::Held permit(share_.planners, control_);
  return {stack, tile_use(rectangle, counting), control_};
}

std::shared_ptr<const Tiles> ListStore::Visit::tiles(const Batch::Join& join, const Rectangle& rectangle,
                                                     Counting counting, const std::function<void()>& meanwhile) {
  const Stack stack = stack_of(join, rectangle);
  return lists_->tiles.get({stack, counting},
                           timed(replanned(), [&] { return plan_tiles(stack, rectangle, counting); }), control_,
                           meanwhile);
}

void ListStore::Visit::plan_ahead(const Batch::Join& join, const Rectangle& rectangle, Counting counting) {
  if (lists_->tiles.full()) return;
  const Stack stack = stack_of(join, rectangle);
  lists_->tiles.try_get({stack, counting}, [&] { return plan_tiles(stack, rectangle, counting); });
}

std::shared_ptr<const Probes> ListStore::Visit::probes(const Batch::Join& join, const Rectangle& rectangle, u32 first,
                                                       Counting counting) {
  const u32 groups = plan().probes_last ? rectangle.probing_block : rectangle.probing.groups;
  const ListKey key{rectangle.probing.family, join.probing, rectangle.probing.first + first,
                    std::min(groups - first, groups_at_a_time(counting))};
  return hold_.probes_->get({key, counting}, timed(plan().probes_last ? 0 : 1, [&] { return Probes(key, counting); }),
                            control_);
}

}  // namespace queens::split
