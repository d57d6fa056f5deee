#include "host/engines/split/join.hpp"

#include <algorithm>
#include <span>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/join.cpp"
#include <hwy/foreach_target.h>

#include "host/engines/split/join_by_lane-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// The next tile is seldom in cache, and nothing else hints at it.
HWY_INLINE void prefetch(const void* start, size_t size) {
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch(static_cast<const char*>(start) + at, 0, 2);
}

template <int pieces>
HWY_INLINE u64 count_tile(const JoinTask& task, Reader<pieces> reader, const TileHead& tile, size_t count,
                          TileRow* running) {
  if constexpr (pieces < most_pieces) {
    if (task.counting == Counting::by_lane) return count_by_lane(task, reader, tile, count, running);
  }
  return count_by_hit(task, reader, tile, count);
}

template <int pieces>
u64 join_pieces(const JoinTask& task, JoinScratch& scratch, const Control& control) {
  const Probes& probes = task.probes;
  const Tiles& tiles = task.tiles;
  const u32 groups = task.join.probing.groups;
  const size_t markers = task.counting == Counting::by_hit ? 0 : markers_per_group * groups;
  const size_t tile_rows = tiles.layout.rows();
  if (scratch.running.size() <= task.pitch) scratch.running.resize(task.pitch + 1);
  Tabulator tabulator(task, scratch.tables.get());

  constexpr size_t arrays = 1 + code_words(pieces);
  struct List {
    Arrays<const u32, arrays> entries;
    size_t count;
  };
  std::array<List, std::tuple_size_v<decltype(scratch.levels)> + 1> lists;
  const std::array all{probes.masks.data(), probes.codes.data(), probes.high_codes.data()};
  std::copy_n(all.begin(), arrays, lists[0].entries.begin());
  lists[0].count = probes.group_ends[groups - 1];
  u64 hits = 0;
  size_t next_tile = 0;
  for (const Tiles::Step& step : tiles.steps) {
    const u32 blocked = window(step.shared, probes.window_start + task.join.offset);
    const List from = lists[step.level];
    scratch.levels[step.level].make_room(from.count);
    Arrays<u32, arrays> to;
    for (size_t array = 0; array < arrays; ++array) {
      lists[step.level + 1].entries[array] = to[array] = scratch.levels[step.level][array];
    }
    // Only a further sieve needs the masks.
    const size_t count =
        (step.has_children ? sieve<0, arrays> : sieve<1, arrays>)(from.entries, from.count, blocked, to);
    lists[step.level + 1].count = count;
    Reader<pieces> reader{scratch.tables.get()};
    std::copy(to.begin() + 1, to.end(), reader.codes.begin());

    for (size_t tile = std::exchange(next_tile, next_tile + step.tiles); tile < next_tile && count > markers; ++tile) {
      if (tile % 16 == 15 && control.cancelled()) return hits;
      tabulator.fill(&tiles.rows[tile * tile_rows], blocked);
      if (tile + 1 < tiles.heads.size()) {
        prefetch(&tiles.rows[(tile + 1) * tile_rows], tile_rows * sizeof(TileRow));
        prefetch(&tiles.heads[tile + 1], sizeof(TileHead));
      }
      scratch.probes_tested += count;
      hits += count_tile(task, reader, tiles.heads[tile], count, scratch.running.data());
    }
  }
  return hits;
}

u64 join_any(const JoinTask& task, JoinScratch& scratch, const Control& control) {
  if (task.probes.pieces == 2) return join_pieces<2>(task, scratch, control);
  if (task.probes.pieces == 3) return join_pieces<3>(task, scratch, control);
  return join_pieces<most_pieces>(task, scratch, control);
}

bool has_byte_popcount() { return HWY_TARGET == HWY_AVX3_DL || HWY_ARCH_ARM; }

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(join_any);
HWY_EXPORT(has_byte_popcount);

u64 run_join(const JoinTask& task, JoinScratch& scratch, const Control& control) {
  return HWY_DYNAMIC_DISPATCH(join_any)(task, scratch, control);
}

Counting best_counting(int board, int queens) {
  // Lanes hold out longer where a popcount is cheap.
  return counting_for(board, queens, usual_hit_percent + (HWY_DYNAMIC_DISPATCH(has_byte_popcount)() ? 2 : 0));
}

}  // namespace queens::split
#endif
