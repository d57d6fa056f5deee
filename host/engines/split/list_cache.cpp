#include "host/engines/split/list_cache.hpp"

#include <fmt/core.h>

#include <chrono>

#include "host/engines/split/costs.hpp"
#include "queens/errors.hpp"

namespace queens::split {
namespace {

// Bytes for a placement: in a tile, and while its tile is planned.
constexpr u64 tiled_bytes = 10;
constexpr u64 planned_bytes = 70;
// Planning in shorter slices than this would cost too much of the sieve's gain.
constexpr u64 least_slice = 2'000'000;
constexpr u64 most_planners = 16;

// The most that any layer asks for.
struct Needs {
  u64 longest_tiled = 1;
  u64 worker = 0;     // outside the cache: a list of tiles, the sieved copies of its probes, the planes and the cells
  u64 run_tiles = 0;  // to plan each list only once

  explicit Needs(const Numbering& numbering) {
    for (const Layer& layer : numbering.layers()) {
      longest_tiled = std::max(longest_tiled, layer.longest_tiled());
      worker = std::max(
          worker, tiled_bytes * layer.longest_tiled() + 40 * layer.longest_probing() + 88 * layer.largest_plane());
      if (!layer.runs().empty()) run_tiles = std::max(run_tiles, tiled_bytes * layer.all_tiled(layer.runs().back()));
    }
    worker += 2 << 20;
  }
};

}  // namespace

// Planning gets a quarter at most and the workers half. The rest is the cache's, since without its tiles every worker
// would be many times slower.
void ListCache::prepare(u64 memory, int workers) {
  const Needs needs(numbering_);
  const u64 growing = tiled_bytes * needs.longest_tiled;
  slice_ = std::max(least_slice, (memory / 4 - std::min(memory / 4, growing)) / planned_bytes);
  const u64 planner = growing + planned_bytes * std::min(slice_, needs.longest_tiled);
  if (memory < needs.worker + planner) {
    throw InputError(fmt::format("this count needs {}M of memory at least, and has {}M; raise `memory`",
                                 divide_up<u64>(needs.worker + planner, 1 << 20), memory >> 20));
  }
  planners_ = std::clamp<u64>(memory / 4 / planner, 1, std::max<u64>(most_planners, workers));
  planner_permits_.emplace(planners_);
  const u64 left = memory - planners_ * planner;
  const u64 permits = std::clamp<u64>(std::min(left, memory / 2) / needs.worker, 1, workers);
  permits_.emplace(permits);
  permits_are_scarce_ = permits < static_cast<u64>(workers);
  const u64 rest = left - std::min(left, permits * needs.worker);
  run_budget_.set(std::clamp(needs.run_tiles, rest - rest / 3, rest - rest / 16));
  probe_budget_.set(rest - run_budget_.limit());
}

void ListCache::User::move_to(u64 unit, Control& control) {
  if (unit_ == unit) return;
  // Rows that may be thinned out are never used again.
  unit_ = control.only_timing() ? std::nullopt : std::optional(unit);
  const auto [layer, run, index] = cache_.numbering_.locate(unit);
  rows_ = layer.rows(run, index);
  if (control.only_timing()) thin_out(layer, unit, control);
  if (run_ != &run) run_caches_ = cache_.runs_.get(&run, cache_.run_budget_);
  // A cache for half the layer's probes still beats building each for every unit.
  probes_last_ = 8 * layer.all_probes() < 2 * cache_.probe_budget_.limit();
  if (layer_ != &layer || !probes_last_)
    probe_cache_ = cache_.probes_.get({&layer, probes_last_ ? 0 : unit}, cache_.probe_budget_);
  layer_ = &layer;
  run_ = &run;
}

// Planning all of a large part's tiles would leave an estimate time for very few samples, so it takes a few terms.
void ListCache::User::thin_out(const Layer& layer, u64 unit, Control& control) {
  constexpr u64 affordable_placements = 8'000'000;
  const int heavy = layer.scheme().heavier_colour();
  const size_t affordable = 1 + affordable_placements / (1 + layer.longest_tiled());
  if (affordable >= rows_.terms.size()) return;
  const int before = count_bits(rows_.needed(heavy));
  // The terms are in the order of the turns, and the first is not typical.
  std::ranges::rotate(rows_.terms, rows_.terms.begin() + static_cast<int>(unit % rows_.terms.size()));
  rows_.terms.resize(affordable);
  for (Term& term : rows_.terms) term.partners = lowest_bit(term.partners);
  control.stands_for(static_cast<double>(before) / count_bits(rows_.needed(heavy)));
}

template <class Build>
auto ListCache::User::timed(Build build, double share) {
  return [this, build, share] {
    const auto start = std::chrono::steady_clock::now();
    auto value = build();
    setup_seconds_ += share * std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return value;
  };
}

std::shared_ptr<const Columns> ListCache::User::columns(u32 part) {
  return run_caches_->columns.request(part, timed([&] { return layer_->columns(*run_, part); })).get();
}

std::shared_future<std::shared_ptr<const Tiles>> ListCache::User::request_tiles(const Join& join, Counting counting) {
  const auto plan = [&] {
    const Permit permit(*cache_.planner_permits_);
    const int queens = join.probing.family->queens;
    const double probes = std::max(1U, join.probing.groups) * placements_per_group(queens, layer_->scheme().board());
    return Tiles(join.tiled,
                 {{cache_.numbering_.quarter_side()}, counting, queens, join.probing.groups, probes, cache_.slice_});
  };
  // Tiles that there is no room to keep are planned again for every unit.
  const double kept =
      static_cast<double>(cache_.run_budget_.limit()) / static_cast<double>(1 + tiled_bytes * layer_->all_tiled(*run_));
  return run_caches_->tiles.request({join.tiled, counting}, timed(plan, std::min(1.0, kept)));
}

std::shared_ptr<const Probes> ListCache::User::probes(const Join& join, const Rectangle& rectangle, Counting counting) {
  ListKey key = join.probing;
  if (probes_last_) key.groups = rectangle.probing_block;
  const auto build = [&] { return Probes(key, counting); };
  return (probes_last_ ? probe_cache_->request({key, counting}, timed(build))
                       : probe_cache_->request({key, counting}, build))
      .get();
}

}  // namespace queens::split
