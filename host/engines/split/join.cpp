#include "host/engines/split/join.hpp"

#include <algorithm>
#include <utility>

#include "host/engines/split/cancel.hpp"
#include "host/model/assert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/join.cpp"
#include <hwy/foreach_target.h>

#include "host/engines/split/join_by_hit-inl.hpp"
#include "host/engines/split/join_by_planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// Takes one list of probes through the steps of the tiles' sieve.
class Prober {
 public:
  Prober(const Tiles& tiles, const Probing& probing, JoinScratch::Side& room, TileRow* tables)
      : tabulator_(tiles.layout, probing, tables),
        probing_(probing),
        probes_(*probing.probes),
        room_(room),
        tables_(tables) {
    const size_t count = probes_.group_ends[probing.groups - 1];
    lists_[0] = {probes_.windows.data(), probes_.codes.data(), probes_.extras.data(), count};
    transpose_windows(lists_[0], in_window(tiles.sieved), room.lists[0].avoids);
    room.codes.make_room(count);
    room.offsets.make_room(count);
    if (has_extras()) room.extras.make_room(count);
  }

  bool by_hit() const { return probes_.counting == Counting::by_hit; }

  // Makes the step's survivors the next list.
  void copy(const Tiles::Step& step) {
    const SieveList& from = lists_[step.list];
    const u32 blocked = in_window(step.shared);
    JoinScratch::List& room = room_.lists[step.list + 1];
    u32* const windows = room.windows.make_room(from.count);
    u32* const codes = room.codes.make_room(from.count);
    u32* const extras = has_extras() ? room.extras.make_room(from.count) : nullptr;
    const size_t count =
        has_extras() ? sieve<3, 3>(from, blocked, {from.windows, from.codes, from.extras}, {windows, codes, extras})
                     : sieve<2, 2>(from, blocked, {from.windows, from.codes}, {windows, codes});
    lists_[step.list + 1] = {windows, codes, extras, count, blocked};
    transpose_windows(lists_[step.list + 1], in_window(step.later) & ~blocked, room.avoids);
  }

  // Finds the probes that meet the step's tiles, and returns how many there are.
  size_t select(const Tiles::Step& step) {
    const SieveList& from = lists_[step.list];
    const u32 blocked = in_window(step.shared);
    u32* const codes = room_.codes.data();
    const size_t count = has_extras()
                             ? sieve<2, 2>(from, blocked, {from.codes, from.extras}, {codes, room_.extras.data()})
                             : sieve<1, 1>(from, blocked, {from.codes}, {codes});
    scale_codes(codes, count, room_.offsets.data());
    std::fill_n(&room_.offsets[count], hit_test_batch, Offsets{});
    survivors_ = {room_.offsets.data(), room_.extras.data(), count};
    tabulator_.block(blocked);
    return count - (by_hit() ? 0 : markers_per_group * probing_.groups);
  }

  void count(const TileRow* tile, PlaneCounter& counter) const {
    tabulator_.fill(tile);
    counter.add(tables_, probes_.pieces, survivors_, probing_.groups);
  }

  void count(const TileRow* tile, const TileHead& head, const ByteCounts& counts, const Prefetcher& next) {
    tabulator_.fill(tile);
    constexpr std::array by_pieces{count_by_hit<4>, count_by_hit<5>, count_by_hit<6>};
    const bool rare = 40 * hitting_ < tested_;
    hitting_ += by_pieces[probes_.pieces - code_pieces](counts, head, tables_, survivors_, next, rare);
    tested_ += survivors_.count;
  }

 private:
  bool has_extras() const { return probes_.extras.data() != nullptr; }
  u32 in_window(DiagonalSet diagonals) const { return window(diagonals, probes_.window_start + probing_.offset); }

  Tabulator tabulator_;
  const Probing& probing_;
  const Probes& probes_;
  JoinScratch::Side& room_;
  TileRow* tables_;
  std::array<SieveList, Tiles::most_lists> lists_;
  Survivors survivors_{};
  u64 tested_ = 0;
  u64 hitting_ = 0;
};

void join_tiles(const Tiles& tiles, std::span<const Probing> probings, JoinScratch& scratch, const Control& control) {
  ByteCounts counts(tiles, probings, scratch.bytes);
  scratch.sides.resize(std::max(scratch.sides.size(), probings.size()));
  std::vector<Prober> probers;
  probers.reserve(probings.size());
  for (const Probing& probing : probings)
    probers.emplace_back(tiles, probing, scratch.sides[probers.size()], scratch.tables.data());

  size_t next_tile = 0;
  for (const Tiles::Step& step : tiles.steps) {
    throw_if_cancelled(control);
    size_t survivors = 0;
    for (Prober& prober : probers) {
      if (step.tiles == 0) prober.copy(step);
      if (step.tiles > 0) survivors += prober.select(step);
    }
    scratch.probes_tested += survivors * step.tiles;
    for (size_t tile = std::exchange(next_tile, next_tile + step.tiles); tile < next_tile && survivors > 0; ++tile) {
      if (tile % 16 == 15) throw_if_cancelled(control);
      const Prefetcher next(tiles, std::min(tile + 1, tiles.heads().size() - 1));
      if (probers[0].by_hit()) {
        probers[0].count(tiles.rows_of(tile), tiles.heads()[tile], counts, next);
        continue;
      }
      PlaneCounter counter(counts, tiles.heads()[tile], next);
      for (const Prober& prober : probers) prober.count(tiles.rows_of(tile), counter);
      counter.end_block();
    }
  }
  counts.widen_all();
}

double slowdown() { return row_vectors == 1 ? 1 : row_vectors == 2 ? 1.5 : 2.6; }

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(join_tiles);
HWY_EXPORT(slowdown);

double join_slowdown() { return HWY_DYNAMIC_DISPATCH(slowdown)(); }

void run_join(const Tiles& tiles, std::span<const Probing> probings, JoinScratch& scratch, const Control& control) {
  QUEENS_ASSERT(probings.size() == 1 || probings[0].probes->counting == Counting::by_planes);
  HWY_DYNAMIC_DISPATCH(join_tiles)(tiles, probings, scratch, control);
}

}  // namespace queens::split
#endif
