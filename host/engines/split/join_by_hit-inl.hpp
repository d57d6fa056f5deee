// Counts a tile's fitting pairs one by one. Most probes fit nothing, so a first pass only asks which may.
#if defined(QUEENS_SPLIT_JOIN_BY_HIT) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_BY_HIT
#undef QUEENS_SPLIT_JOIN_BY_HIT
#else
#define QUEENS_SPLIT_JOIN_BY_HIT
#endif

#include "host/engines/split/join_counts-inl.hpp"
#include "host/engines/split/join_sieve-inl.hpp"
#include "host/engines/split/join_tables-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// The probes that a sieve has let through.
struct Survivors {
  const Offsets* offsets;  // followed by a few that fit nothing
  const u32* places;       // in `extras`
  const u32* extras;
  size_t count;
};
inline constexpr size_t hit_test_batch = 8;

// Lists those from `first` to `end` whose first four pieces fit some slot.
HWY_NOINLINE HWY_FLATTEN size_t find_likely(const TileRow* tables, const Offsets* probes, size_t first, size_t end,
                                            u32* HWY_RESTRICT likely, const Prefetcher next) {
  size_t found = 0;
  for (size_t at = first; at < end; at += hit_test_batch) {
    if (at < Prefetcher::steps * hit_test_batch) next.fetch(at / hit_test_batch);
    bool misses[hit_test_batch];
    unrolled<hit_test_batch>([&](size_t i)
                                 HWY_ATTR { misses[i] = is_zero(fits<code_pieces>(tables, probes[at + i])); });
    unrolled<hit_test_batch>([&](size_t i) HWY_ATTR {
      likely[found] = static_cast<u32>(at + i);
      found += misses[i] ? 0 : 1;
    });
  }
  return found;
}

template <size_t pieces>
HWY_NOINLINE HWY_FLATTEN void add_hits(const ByteCounts counts, const TileHead& tile, const TileRow* tables,
                                       const Survivors probes, std::span<const u32> likely) {
  u32 extras[most_listed_rows];
  for (size_t i = 0; i < likely.size(); ++i) extras[i] = probes.extras[probes.places[likely[i]]];
  TileRow hits[most_listed_rows];
  for (size_t i = 0; i < likely.size(); ++i) {
    RowVectors all = fits<code_pieces>(tables, probes.offsets[likely[i]]);
    if constexpr (pieces > code_pieces) {
      const Offsets extra = ((extras[i] & 0xff) | (extras[i] & 0xff00) << 8) * sizeof(TileRow);
      const RowVectors rest = fits<pieces - code_pieces>(tables + code_pieces * table_pitch, extra);
      unrolled<row_vectors>([&](size_t v) HWY_ATTR { all.at[v] = hn::And(all.at[v], rest.at[v]); });
    }
    unrolled<row_vectors>([&](size_t v) HWY_ATTR { store(all.at[v], hits[i], v); });
  }
  u8* columns[most_listed_rows];
  for (size_t i = 0; i < likely.size(); ++i) {
    const u32 group = group_of(extras[i]);
    columns[i] = reinterpret_cast<u8*>(counts.block(group)) + group % block_groups;
  }
  u32 places[most_listed_rows * tile_bits + vector_words];
  const size_t listed = list_bits<0, 1>(hits, likely.size(), 0, {}, {places}, 0);
  for (const u32 place : std::span(places, listed)) {
    const u32 tiled = tile.group[place % tile_bits];
    if (HWY_UNLIKELY(++columns[place / tile_bits][sizeof(TileRow) * tiled] == 0))
      counts.carry(tiled, group_of(extras[place / tile_bits]), 256);
  }
}

template <size_t pieces>
void count_by_hit(const ByteCounts& counts, const TileHead& tile, const TileRow* tables, const Survivors& probes,
                  const Prefetcher& next) {
  constexpr size_t chunk = 2048;
  u32 likely[chunk + 1];
  for (size_t first = 0; first < probes.count; first += chunk) {
    const size_t found =
        find_likely(tables, probes.offsets, first, std::min(first + chunk, probes.count), likely, next);
    for (size_t at = 0; at < found; at += most_listed_rows)
      add_hits<pieces>(counts, tile, tables, probes, {likely + at, std::min(most_listed_rows, found - at)});
  }
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
