// Counts a tile's fitting pairs with a bytewise popcount, with no branch on any probe.
#if defined(QUEENS_SPLIT_JOIN_BY_LANE) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_BY_LANE
#undef QUEENS_SPLIT_JOIN_BY_LANE
#else
#define QUEENS_SPLIT_JOIN_BY_LANE
#endif

#include "host/engines/split/join_by_hit-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// Keeps a count per lane, modulo 256, and leaves its value at the end of group g in running[g]. It stores after each
// pair of probes, and moves on after the one pair a group that ends in a marker. Returns the exact total.
template <int pieces>
HWY_NOINLINE HWY_FLATTEN u64 scan_lanes(Reader<pieces> reader, size_t count, TileRow* HWY_RESTRICT running) {
  Bytes sums[row_vectors];
  unrolled<row_vectors>([&](size_t v) HWY_ATTR { sums[v] = hn::Zero(bytes); });
  auto total = hn::Zero(longs);
  const u32* codes = reader.codes[0];
  size_t slot = 0;
  const auto scan = [&]<size_t pairs>() HWY_ATTR {
    static_assert(2 * pairs * 8 * row_vectors < 256, "a batch's gain must fit a byte");
    Bytes gains[pairs][row_vectors];
    size_t ends[pairs];  // in eighths of a row
    unrolled<pairs>([&](size_t i) HWY_ATTR {
      const u32 first = codes[2 * i];
      const u32 second = codes[2 * i + 1];
      static_assert(marker_code(2) == 1U << 31);
      ends[i] = pieces == 2 ? second >> 28 & 8 : second >= marker_code(pieces) ? 8 : 0;
      unrolled<row_vectors>([&](size_t v) HWY_ATTR {
        gains[i][v] = hn::Add(hn::PopulationCount(reader.fits(first, v)), hn::PopulationCount(reader.fits(second, v)));
      });
    });
    Bytes gain = hn::Zero(bytes);
    unrolled<row_vectors>([&](size_t v) HWY_ATTR { gain = hn::Sub(gain, sums[v]); });
    unrolled<pairs>([&](size_t i) HWY_ATTR {
      unrolled<row_vectors>([&](size_t v) HWY_ATTR {
        sums[v] = hn::Add(sums[v], gains[i][v]);
        hn::Store(sums[v], bytes, reinterpret_cast<u8*>(running) + v * vector_bytes + sizeof(TileRow) / 8 * slot);
      });
      slot += ends[i];
    });
    unrolled<row_vectors>([&](size_t v) HWY_ATTR { gain = hn::Add(gain, sums[v]); });
    total = hn::Add(total, hn::SumsOf8(gain));
    codes += 2 * pairs;
  };
  constexpr size_t batch = std::max<size_t>(1, 6 / row_vectors);
  size_t pairs = count / 2;
  for (; pairs >= batch; pairs -= batch) scan.template operator()<batch>();
  for (; pairs > 0; --pairs) scan.template operator()<1>();
  return hn::GetLane(hn::SumOfLanes(longs, total));
}

// Turns running counts into counts per group, and transposes each 16 groups by 16 lanes. Returns their total.
HWY_INLINE u64 transpose_counts(TileRow* rows, size_t groups) {
  auto total = hn::Zero(longs);
  for (size_t v = 0; v < row_vectors; ++v) {
    Bytes previous = hn::Zero(bytes);
    for (TileRow* block = rows; block < rows + groups; block += 16) {
      Bytes now[16];
      unrolled<16>([&](size_t i) HWY_ATTR {
        const Bytes running = load(block[i], v);
        now[i] = hn::Sub(running, std::exchange(previous, running));
        total = hn::Add(total, hn::SumsOf8(now[i]));
      });
      unrolled<4>([&](size_t /*round*/) HWY_ATTR {
        Bytes next[16];
        unrolled<8>([&](size_t i) HWY_ATTR {
          next[2 * i] = hn::InterleaveLower(bytes, now[i], now[i + 8]);
          next[2 * i + 1] = hn::InterleaveUpper(bytes, now[i], now[i + 8]);
        });
        unrolled<16>([&](size_t i) HWY_ATTR { now[i] = next[i]; });
      });
      unrolled<16>([&](size_t i) HWY_ATTR { store(now[i], block[i], v); });
    }
  }
  return hn::GetLane(hn::SumOfLanes(longs, total));
}

// Returns the number of hits.
template <int pieces>
HWY_FLATTEN u64 count_by_lane(const JoinTask& task, Reader<pieces> reader, const TileHead& tile, size_t count,
                              TileRow* running) {
  const u64 hits = scan_lanes(reader, count, running);
  if (hits == 0) return 0;
  const size_t groups = task.join.probing.groups;
  const size_t pitch = task.pitch;
  std::fill(running + groups, running + pitch, running[groups - 1]);
  // The totals differ if a lane passed 255 within a group. That is rare, and counting by hit is always exact.
  if (transpose_counts(running, pitch) != hits) return count_by_hit(task, reader, tile, count);

  const hn::Rebind<u8, hn::ScalableTag<u32>> narrow;
  for (size_t lane = 0; lane < sizeof(TileRow); ++lane) {
    u32* const out = task.counts + tile.group[8 * lane] * pitch;
    for (size_t block = 0; block < pitch; block += 16) {
      const u8* const counts = reinterpret_cast<const u8*>(&running[block + lane % 16]) + lane / 16 * 16;
      unrolled<16 / vector_words>([&](size_t v) HWY_ATTR {
        u32* const at = out + block + v * vector_words;
        hn::Store(hn::Add(hn::Load(words, at), hn::PromoteTo(words, hn::LoadU(narrow, counts + v * vector_words))),
                  words, at);
      });
    }
  }
  return hits;
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
