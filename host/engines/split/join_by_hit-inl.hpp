// Counts a tile's fitting pairs one by one. Most probes fit nothing, so a first pass only asks which do.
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

inline constexpr size_t hit_test_batch = 8;

// Lists those from `first` to `end` that fit some slot. Where that is rare, a batch is first tested as a whole.
template <size_t pieces, bool rare>
HWY_NOINLINE HWY_FLATTEN size_t find_hitting(const TileRow* tables, const Survivors probes, size_t first, size_t end,
                                             u32* HWY_RESTRICT hitting, const Prefetcher next) {
  size_t found = 0;
  for (size_t at = first; at < end; at += hit_test_batch) {
    if (at < Prefetcher::steps * hit_test_batch) next.fetch(at / hit_test_batch);
    Bytes rows[hit_test_batch];
    unrolled<hit_test_batch>([&](size_t i) HWY_ATTR { rows[i] = merged(probes.fit<pieces>(tables, at + i)); });
    if constexpr (rare) {
      Bytes any = rows[0];
      unrolled<hit_test_batch - 1>([&](size_t i) HWY_ATTR { any = hn::Or(any, rows[i + 1]); });
      if (is_zero(any)) continue;
    }
    unrolled<hit_test_batch>([&](size_t i) HWY_ATTR {
      hitting[found] = static_cast<u32>(at + i);
      found += is_zero(rows[i]) ? 0 : 1;
    });
  }
  return found;
}

// Each step is a loop of its own, so that no load waits for the address of a store.
template <size_t pieces>
HWY_NOINLINE HWY_FLATTEN void add_hits(const ByteCounts& counts, const TileHead& tile, const TileRow* tables,
                                       const Survivors probes, std::span<const u32> hitting) {
  TileRow hits[most_listed_rows];
  u32 groups[most_listed_rows];
  for (size_t i = 0; i < hitting.size(); ++i) {
    groups[i] = group_of(probes.extras[hitting[i]]);
    const RowVectors all = probes.fit<pieces>(tables, hitting[i]);
    unrolled<row_vectors>([&](size_t v) HWY_ATTR { store(all.at[v], hits[i], v); });
  }
  u32 places[most_listed_rows * tile_bits + vector_words];
  const size_t listed = list_bits<0, 1>(hits, hitting.size(), 0, {}, {places}, 0);

  u8* const cells = reinterpret_cast<u8*>(counts.block(0));
  const auto block_bytes = static_cast<u32>(reinterpret_cast<u8*>(counts.block(block_groups)) - cells);
  for (u32& place : std::span(places, listed)) {
    const u32 group = groups[place / tile_bits];
    place = group / block_groups * block_bytes + tile.group[place % tile_bits] * block_groups + group % block_groups;
    prefetch(cells + place);
  }
  const u32* at = places;
  const auto count = [&]<size_t batch>() HWY_ATTR {
    u32 cell[batch];
    unrolled<batch>([&](size_t i) HWY_ATTR { cell[i] = at[i]; });
    unrolled<batch>([&](size_t i) HWY_ATTR {
      if (HWY_UNLIKELY(++cells[cell[i]] == 0)) counts.carry_byte(cell[i]);
    });
    at += batch;
  };
  while (at + 8 <= places + listed) count.template operator()<8>();
  while (at < places + listed) count.template operator()<1>();
}

// Returns how many of the probes fit some slot.
template <size_t pieces>
size_t count_by_hit(const ByteCounts& counts, const TileHead& tile, const TileRow* tables, const Survivors& probes,
                    const Prefetcher& next, bool rare) {
  constexpr size_t chunk = 2048;
  u32 hitting[chunk + 1];
  size_t total = 0;
  for (size_t first = 0; first < probes.count; first += chunk) {
    const size_t found = (rare ? find_hitting<pieces, true>
                               : find_hitting<pieces, false>)(tables, probes, first,
                                                              std::min(first + chunk, probes.count), hitting, next);
    for (size_t at = 0; at < found; at += most_listed_rows)
      add_hits<pieces>(counts, tile, tables, probes, {hitting + at, std::min(most_listed_rows, found - at)});
    total += found;
  }
  return total;
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
