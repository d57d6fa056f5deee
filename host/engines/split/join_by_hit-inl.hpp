// Counts a tile's fitting pairs one by one. Most probes fit nothing, so a first pass only asks which do.
#if defined(QUEENS_SPLIT_JOIN_BY_HIT) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_BY_HIT
#undef QUEENS_SPLIT_JOIN_BY_HIT
#else
#define QUEENS_SPLIT_JOIN_BY_HIT
#endif

#include "host/engines/split/join_tables-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// Copies the codes of the probes that fit any placement.
template <int pieces>
HWY_NOINLINE HWY_FLATTEN size_t find_hitting(Reader<pieces> reader, size_t first, size_t end,
                                             Code<pieces>* HWY_RESTRICT out) {
  constexpr size_t batch = 4;
  const auto misses = [&](Code<pieces> code) HWY_ATTR {
    Bytes any = reader.fits(code, 0);
    unrolled<row_vectors - 1>([&](size_t v) HWY_ATTR { any = hn::Or(any, reader.fits(code, v + 1)); });
    return hn::AllTrue(longs, hn::Eq(hn::BitCast(longs, any), hn::Zero(longs)));
  };
  size_t kept = 0;
  const auto test = [&]<size_t size>(size_t from) HWY_ATTR {
    bool missing[size];
    Code<pieces> loaded[size];
    unrolled<size>([&](size_t i) HWY_ATTR { missing[i] = misses(loaded[i] = reader.code(from + i)); });
    unrolled<size>([&](size_t i) HWY_ATTR {
      out[kept] = loaded[i];
      kept += missing[i] ? 0 : 1;
    });
  };
  size_t at = first;
  for (; at + batch <= end; at += batch) test.template operator()<batch>(at);
  for (; at < end; ++at) test.template operator()<1>(at);
  return kept;
}

// Looks up the hits of a few probes that each have some. A loop over each probe's hits would mispredict its end, so
// the first four are listed whether they exist or not.
inline constexpr size_t hit_batch = 64;
template <int pieces>
HWY_INLINE u64 add_hits(const JoinTask& task, Reader<pieces> reader, const TileHead& tile,
                        std::span<const Code<pieces>> codes) {
  const u16* columns[pieces];
  for (int piece = 0; piece < pieces; ++piece) columns[piece] = task.probes.tables[piece].columns.data();
  const u16* const index_of = task.join.probing.family->index_of.data();
  const u32 first_group = task.join.probing.first;
  TileRow fits[hit_batch];
  u64 hit_bytes[hit_batch];
  u32 groups[hit_batch];
  for (size_t probe = 0; probe < codes.size(); ++probe) {
    const Code<pieces> code = codes[probe];
    LineSet set = 0;
    unrolled<pieces>([&](size_t piece)
                         HWY_ATTR { set |= columns[piece][eight_times_number<pieces>(code, piece) / 8]; });
    groups[probe] = index_of[set] - first_group;
    u64 empty = 0;
    unrolled<row_vectors>([&](size_t v) HWY_ATTR {
      const Bytes part = reader.fits(code, v);
      store(part, fits[probe], v);
      empty |= bits_of(bytes, hn::Eq(part, hn::Zero(bytes))) << v * vector_bytes;
    });
    hit_bytes[probe] = ~empty;
  }

  u16 places[(hit_batch + 1) * sizeof(TileRow)];  // bytes of `fits`
  size_t count = 0;
  for (size_t probe = 0; probe < codes.size(); ++probe) {
    u64 left = hit_bytes[probe];
    u16* out = places + count;
    count += count_bits(left);
    do {
      unrolled<4>([&](size_t /*hit*/) HWY_ATTR {
        *out++ = static_cast<u16>(probe * sizeof(TileRow) + std::countr_zero(left));
        left &= left - 1;
      });
    } while (left != 0);
  }

  u32* const counts = task.counts;
  const u32 pitch = task.pitch;
  u64 hits = 0;
  for (const u32 place : std::span(places, count)) {
    const u16* const tile_groups = &tile.group[place % sizeof(TileRow) * 8];
    u32 bits = reinterpret_cast<const u8*>(fits)[place];
    do {
      ++counts[tile_groups[lowest_index(bits)] * pitch + groups[place / sizeof(TileRow)]];
      ++hits;
    } while ((bits &= bits - 1) != 0);
  }
  return hits;
}

// Returns the number of hits.
template <int pieces>
HWY_NOINLINE HWY_FLATTEN u64 count_by_hit(const JoinTask& task, Reader<pieces> reader, const TileHead& tile,
                                          size_t count) {
  constexpr size_t chunk = 1024;
  Code<pieces> hitting[chunk + list_padding];
  u64 hits = 0;
  for (size_t start = 0; start < count; start += chunk) {
    const size_t found = find_hitting(reader, start, std::min(start + chunk, count), hitting);
    for (size_t at = 0; at < found; at += hit_batch)
      hits += add_hits(task, reader, tile, {hitting + at, std::min(hit_batch, found - at)});
  }
  return hits;
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
