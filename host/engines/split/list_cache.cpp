#include "host/engines/split/list_cache.hpp"

#include "host/engines/split/costs.hpp"

namespace queens::split {

// Planning gets a quarter at most, and the cache a half.
void ListCache::prepare(u64 memory, int workers) {
  // Bytes for a placement: in a tile, and while its tile is planned.
  constexpr u64 in_tile = 10;
  constexpr u64 in_plan = 70;
  u64 longest = 1;
  for (const Layer& layer : numbering_.layers()) longest = std::max(longest, layer.longest_tiled());
  const u64 growing = in_tile * longest;
  slice_ = std::max<u64>(2'000'000, (memory / 4 - std::min(memory / 4, growing)) / in_plan);
  planners_ = std::clamp<u64>(memory / 4 / (growing + in_plan * std::min(slice_, longest)), 1, std::max(16, workers));
  planner_permits_.emplace(static_cast<int>(planners_));
  run_budget_.set(memory / 2);
}

void ListCache::User::move_to(u64 unit, Control& control) {
  if (unit_ == unit) return;
  // Rows that may be thinned out are never used again.
  unit_ = control.only_timing() ? std::nullopt : std::optional(unit);
  const auto [layer, run, index] = cache_.numbering_.locate(unit);
  rows_ = layer.rows(run, index);
  if (control.only_timing()) thin_out(layer, unit, control);
  if (run_ != &run) run_caches_ = cache_.runs_.get(&run, cache_.run_budget_);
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

std::shared_ptr<const Columns> ListCache::User::columns(u32 part, const Control& control) {
  return run_caches_->columns.get(part, [&] { return layer_->columns(*run_, part); }, control);
}

std::shared_ptr<const Tiles> ListCache::User::tiles(const Join& join, Counting counting, const Control& control) {
  const auto plan = [&] {
    const Permits::Held permit(*cache_.planner_permits_, control);
    const int queens = join.probing.family->queens;
    const double probes = std::max(1U, join.probing.groups) * placements_per_group(queens, layer_->scheme().board());
    return Tiles({join.tiled},
                 {{cache_.numbering_.quarter_side()}, counting, queens, join.probing.groups, probes, cache_.slice_},
                 control);
  };
  return run_caches_->tiles.get({join.tiled, counting}, plan, control);
}

}  // namespace queens::split
