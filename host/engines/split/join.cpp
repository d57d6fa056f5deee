#include "host/engines/split/join.hpp"

#include <algorithm>
#include <utility>

#include "host/engines/split/cancel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/join.cpp"
#include <hwy/foreach_target.h>

#include "host/engines/split/join_by_hit-inl.hpp"
#include "host/engines/split/join_by_planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// The probes that use no blocked diagonal, as a list of their own.
SieveList copy_survivors(const SieveList& from, u32 blocked, JoinScratch::List& room) {
  u32* const windows = room.windows.make_room(from.count);
  u32* const codes = room.codes.make_room(from.count);
  if (from.extras == nullptr)
    return {windows, codes, nullptr, sieve<2, 2>(from, blocked, {from.windows, from.codes}, {windows, codes}), blocked};
  u32* const extras = room.extras.make_room(from.count);
  const size_t count = sieve<3, 3>(from, blocked, {from.windows, from.codes, from.extras}, {windows, codes, extras});
  return {windows, codes, extras, count, blocked};
}

void join_tiles(const JoinTask& task, JoinScratch& scratch, const Control& control) {
  const Probes& probes = task.probes;
  const Tiles& tiles = task.tiles;
  const bool by_hit = probes.counting == Counting::by_hit;
  const ByteCounts counts(task, scratch);
  TileRow* const tables = scratch.tables.data();
  Tabulator tabulator(task, probes.pieces, tables);
  const auto in_window = [&](DiagonalSet diagonals) { return window(diagonals, probes.window_start + task.offset); };

  std::array<SieveList, Tiles::most_lists> lists;
  lists[0] = {probes.windows.data(), probes.codes.data(), probes.extras.data(), probes.group_ends[task.groups - 1]};
  transpose_windows(lists[0], in_window(tiles.sieved), scratch.lists[0].avoids);
  u32* const codes = scratch.codes.make_room(lists[0].count);
  Offsets* const offsets = scratch.offsets.make_room(lists[0].count);
  u32* const places = by_hit ? scratch.places.make_room(lists[0].count) : nullptr;

  size_t next_tile = 0;
  for (const Tiles::Step& step : tiles.steps) {
    throw_if_cancelled(control);
    const SieveList& from = lists[step.list];
    const u32 blocked = in_window(step.shared);
    if (step.tiles == 0) {
      JoinScratch::List& room = scratch.lists[step.list + 1];
      lists[step.list + 1] = copy_survivors(from, blocked, room);
      transpose_windows(lists[step.list + 1], in_window(step.later) & ~blocked, room.avoids);
      continue;
    }
    const size_t length = by_hit ? sieve<1, 2>(from, blocked, {from.codes}, {codes, places})
                                 : sieve<1, 1>(from, blocked, {from.codes}, {codes});
    const size_t count = length - (by_hit ? 0 : markers_per_group * task.groups);
    const size_t first_tile = std::exchange(next_tile, next_tile + step.tiles);
    if (count == 0) continue;
    scratch.probes_tested += count * step.tiles;
    scale_codes(codes, length, offsets);
    std::fill_n(offsets + length, hit_test_batch, Offsets{});
    tabulator.block(blocked);
    for (size_t tile = first_tile; tile < next_tile; ++tile) {
      if (tile % 16 == 15) throw_if_cancelled(control);
      tabulator.fill(tiles.rows_of(tile));
      const Prefetcher next(tiles, std::min(tile + 1, tiles.heads().size() - 1));
      if (by_hit) {
        constexpr std::array count_tile{count_by_hit<4>, count_by_hit<5>, count_by_hit<6>};
        count_tile[probes.pieces - 4](counts, tiles.heads()[tile], tables, {offsets, places, from.extras, count}, next);
      } else {
        constexpr std::array count_tile{count_by_planes<2>, count_by_planes<3>, count_by_planes<4>};
        count_tile[probes.pieces - 2](counts, tiles.heads()[tile], tables, offsets, task.groups, next);
      }
    }
  }
  counts.widen_all();
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(join_tiles);

void run_join(const JoinTask& task, JoinScratch& scratch, const Control& control) {
  HWY_DYNAMIC_DISPATCH(join_tiles)(task, scratch, control);
}

}  // namespace queens::split
#endif
