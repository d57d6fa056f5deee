// Feeds a card: plans tiles on the host's cores, sends those that the card lacks, and gathers batches into waves.
#include <algorithm>
#include <deque>
#include <future>
#include <random>

#include "host/engines/split/bundles.hpp"
#include "host/engines/split/costs.hpp"
#include "host/engines/split/wave.hpp"
#include "host/search/stopwatch.hpp"
#include "kernels/device.hpp"
#include "kernels/tuning.hpp"

namespace queens::split {
namespace {

std::vector<StackJoins> joins_by_stack(const Batch& batch, const ResidentColumns& columns) {
  std::map<std::pair<const Rectangle*, StackRows>, size_t> places;
  std::vector<StackJoins> all;
  for (const Batch::Join& join : batch.joins) {
    for (const Rectangle& rectangle : columns.rectangles[join.colour]) {
      if (rectangle.empty()) continue;
      const auto [place, fresh] = places.try_emplace({&rectangle, join.tiled}, all.size());
      if (fresh) all.push_back({stack_of(join, rectangle), &rectangle});
      all[place->second].joins.push_back(&join);
    }
  }
  return all;
}

struct BundledTiles {
  std::shared_ptr<const Tiles> tiles;
  Bundling bundling;
};

// The CPU's own tiles, so that cores which work beside the card share them.
BundledTiles plan_bundles(ListStore::Visit& visit, const StackJoins& joins) {
  const Batch::Join& join = *joins.joins[0];
  const Counting counting = usual_counting(visit.layer().scheme(), join.colour);
  const std::shared_ptr<const Tiles> tiles = visit.tiles(join, *joins.rectangle, counting);
  std::vector<u32> shared;
  for (const TileHead& head : tiles->heads()) shared.push_back(window(head.shared, tile_window(tiles->layout)));
  const TileUse use = visit.tile_use(*joins.rectangle, counting);
  return {tiles, bundle_tiles(shared, spared_shares(use), use.probes)};
}

class GpuWorker final : public Worker {
 public:
  GpuWorker(ListStore& store, Cards& cards, const Gpu& gpu, const GpuChoices& choices)
      : store_(store),
        forced_(choices.counting),
        residents_(cards.get(gpu.index, gpu::free_memory())),
        wave_(store.numbering(), *residents_, gpu, choices.every_kernel) {}

  void run(std::span<const Part> parts, Control& control) override {
    wave_.clear();
    open_parts_.clear();
    subtotals_.clear();
    try {
      for (const std::vector<Part>& together : gather(store_.numbering(), parts)) add(together, control);
      finish_wave(0, control);
    } catch (const Cancelled&) {
      wave_.clear();
    }
  }

 private:
  void add(std::span<const Part> parts, Control& control) {
    throw_if_cancelled(control);
    ListStore::Visit visit(store_, hold_, parts, control, ListStore::Visit::Buffers::on_card);
    const Batch batch = visit.batch(residents_->most_stack_bytes);
    const u32 pieces = pieces_for(visit, batch, parts[0]);
    const bool sampled = control.only_timing() && visit.worth_sampling();
    if (sampled) finish_wave(0, control);
    open_parts_.append_range(parts);
    subtotals_.resize(open_parts_.size());
    if (batch.joins.empty()) return;
    if (runs_.empty() || latest_run_ != &visit.run())
      runs_.push_back(residents_->runs.get(&visit.run(), residents_->budget));
    latest_run_ = &visit.run();
    if (sampled) return sample(visit, batch, parts[0], pieces, control);

    for (u32 piece = 0; piece < pieces; ++piece) {
      const auto columns = resident_columns(visit, parts[0], piece, pieces, control);
      if (!wave_.has_room_for(batch, *columns)) {
        finish_wave(parts.size(), control);
        wave_.grow();
      }
      const PlaneStarts planes = wave_.add_planes(batch, columns, static_cast<u32>(open_parts_.size() - parts.size()));
      add_joins(visit, joins_by_stack(batch, *columns), planes, control);
    }
  }

  // The last `unfinished` parts have pieces still to come.
  void finish_wave(size_t unfinished, Control& control) {
    wave_.finish(subtotals_, control);
    const auto finished = static_cast<std::ptrdiff_t>(open_parts_.size() - unfinished);
    for (std::ptrdiff_t at = 0; at < finished; ++at) control.deliver(open_parts_[at], Tally::of(subtotals_[at]));
    open_parts_.erase(open_parts_.begin(), open_parts_.begin() + finished);
    subtotals_.erase(subtotals_.begin(), subtotals_.begin() + finished);
    if (!runs_.empty()) runs_.erase(runs_.begin(), runs_.end() - 1);
  }

  // As few as let all the batch's planes be open at once.
  u32 pieces_for(const ListStore::Visit& visit, const Batch& batch, Part part) const {
    constexpr u64 most = 64;
    u64 cells = batch.uses.size() * (visit.layer().scheme().cyclic() ? 3 : 2) / 2;
    for (int side = 0; side < 2; ++side) cells *= visit.layer().column_sets(visit.run(), part.index, side).size();
    return static_cast<u32>(std::min(most, std::bit_ceil(divide_up(cells, 1 + residents_->most_counts()))));
  }

  std::shared_ptr<const ResidentColumns> resident_columns(ListStore::Visit& visit, Part part, u32 piece, u32 pieces,
                                                          Control& control) {
    const auto send = [&] {
      const Stopwatch spent;
      const Columns columns = visit.layer().columns(visit.run(), part.index, piece, pieces);
      ResidentColumns resident{.rectangles = columns.rectangles, .plane_size = columns.plane_size};
      std::array<std::span<const std::byte>, cell_classes> arrays;
      for (int kind = 0; kind < cell_classes; ++kind) {
        arrays[kind] = std::as_bytes(std::span(columns.cells[kind]));
        resident.cells[kind] = static_cast<u32>(columns.cells[kind].size());
      }
      resident.memory = residents_->pool.send(arrays);
      exclude_setup(visit, spent, control);
      return resident;
    };
    return runs_.back()->columns.get({part.index, piece, pieces}, send, control);
  }

  static void exclude_setup(const ListStore::Visit& visit, const Stopwatch& spent, Control& control) {
    control.exclude_setup((1 - visit.replanned()) * spent.seconds());
  }

  ResidentTiles send(const BundledTiles& planned) {
    const std::vector<Bundle>& bundles = planned.bundling.bundles;
    const std::array arrays{std::as_bytes(planned.tiles->heads()), std::as_bytes(planned.tiles->rows()),
                            std::as_bytes(std::span(bundles))};
    const gpu::Pool::Arrays sent = residents_->pool.send(arrays);
    return {sent,
            {static_cast<const TileHead*>(sent.starts[0]), static_cast<const TileRow*>(sent.starts[1]),
             static_cast<const Bundle*>(sent.starts[2]), static_cast<u32>(bundles.size())},
            planned.bundling.passing};
  }

  // Stacks that are on the card go first. The others are planned a few ahead, each on a thread of its own.
  void add_joins(ListStore::Visit& visit, std::span<const StackJoins> stacks, const PlaneStarts& planes,
                 Control& control) {
    auto& cache = runs_.back()->tiles;
    std::vector<const StackJoins*> missing;
    for (const StackJoins& joins : stacks) {
      if (auto tiles = cache.find(joins.stack)) {
        wave_.add_joins(joins, std::move(tiles), false, by_hit(visit, joins), planes, control);
      } else {
        missing.push_back(&joins);
      }
    }
    std::deque<std::future<BundledTiles>> planning;
    for (size_t at = 0; at < missing.size(); ++at) {
      while (at + planning.size() < missing.size() && std::ssize(planning) < visit.plan().planners) {
        const StackJoins* const next = missing[at + planning.size()];
        planning.push_back(std::async(is_tiny(*next) ? std::launch::deferred : std::launch::async,
                                      [&visit, next] { return plan_bundles(visit, *next); }));
      }
      const Stopwatch spent;
      const BundledTiles planned = planning.front().get();
      planning.pop_front();
      auto tiles = cache.get(missing[at]->stack, [&] { return send(planned); }, control);
      exclude_setup(visit, spent, control);
      wave_.add_joins(*missing[at], std::move(tiles), true, by_hit(visit, *missing[at]), planes, control);
    }
  }

  bool is_tiny(const StackJoins& joins) const {
    constexpr double worth_a_thread = 20'000;  // placements
    const ListKey& list = joins.stack[0];
    const double length = placements_per_group(list.family->queens, store_.numbering().problem().size);
    return static_cast<double>(joins.stack.size()) * list.groups * length < worth_a_thread;
  }

  // The larger a colour's share of the queens, the rarer its hits.
  bool by_hit(const ListStore::Visit& visit, const StackJoins& joins) const {
    if (forced_) return forced_ == Counting::by_hit;
    const Scheme& scheme = visit.layer().scheme();
    const int percent = gpu::tuning("SPLIT_HIT_PERCENT", 61, {57, 61, 65});
    return 100 * scheme.queens(joins.joins[0]->colour) >= percent * scheme.board();
  }

  // For an estimate. Planning takes far longer than joining, so this draws one stack of each colour, by the cells that
  // it fills. It times them with the card to itself, whereas in a run the card's workers share it.
  void sample(ListStore::Visit& visit, const Batch& batch, Part part, u32 pieces, Control& control) {
    std::mt19937_64 random(part.unit << 16 ^ part.index);
    const auto columns = resident_columns(visit, part, static_cast<u32>(random() % pieces), pieces, control);
    const Stopwatch spent;
    const std::vector<StackJoins> stacks = joins_by_stack(batch, *columns);
    const PlaneStarts planes = wave_.add_planes(batch, columns, 0);
    const auto on_card = [&](const auto& work) {
      const std::scoped_lock alone(residents_->timing);
      return workers_per_gpu * seconds_of(work);
    };

    double card_seconds = 0;
    double host_seconds = 0;
    for (int colour = 0; colour < 2; ++colour) {
      std::vector<double> cells;
      cells.reserve(stacks.size());
      for (const StackJoins& joins : stacks) cells.push_back(joins.joins[0]->colour == colour ? joins.cells() : 0);
      const double all_cells = std::ranges::fold_left(cells, 0.0, std::plus());
      if (all_cells == 0) continue;
      const StackJoins& drawn = stacks[std::discrete_distribution<size_t>(cells.begin(), cells.end())(random)];
      const double times = all_cells / drawn.cells();
      std::shared_ptr<const ResidentTiles> tiles;
      host_seconds += times * visit.replanned() *
                      seconds_of([&] { tiles = std::make_shared<ResidentTiles>(send(plan_bundles(visit, drawn))); });
      card_seconds += times * on_card([&] {
                        wave_.add_joins(drawn, tiles, false, by_hit(visit, drawn), planes, control);
                        wave_.send_joins(control);
                      });
    }
    card_seconds += on_card([&] { finish_wave(0, control); });
    control.exclude_setup(spent.seconds());
    control.add_skipped(pieces * std::max(card_seconds, host_seconds));
  }

  ListStore& store_;
  ListStore::Hold hold_;
  const std::optional<Counting> forced_;
  const std::shared_ptr<Residents> residents_;
  std::vector<std::shared_ptr<Residents::OfRun>> runs_;  // the wave's, with the latest last
  const Layer::Run* latest_run_ = nullptr;
  Wave wave_;
  std::vector<Part> open_parts_;
  std::vector<Count> subtotals_;  // of those
};

}  // namespace

std::unique_ptr<Worker> make_gpu_worker(ListStore& store, Cards& cards, const Gpu& gpu, const GpuChoices& choices) {
  return std::make_unique<GpuWorker>(store, cards, gpu, choices);
}

}  // namespace queens::split
