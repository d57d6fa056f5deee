// Sieves probes. A list of them is held as a bit row for each diagonal, so a tile's survivors are the AND of a few
// rows.
#if defined(QUEENS_SPLIT_JOIN_SIEVE) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_SIEVE
#undef QUEENS_SPLIT_JOIN_SIEVE
#else
#define QUEENS_SPLIT_JOIN_SIEVE
#endif

#include "host/engines/split/join.hpp"
#include "host/engines/split/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

inline constexpr size_t most_listed_rows = 32;

// For each set bit of a sparse bitmap, whose first is bit `base` of a list, appends that entry of each array of `from`
// to the same array of `to`. One array more in `to` gets the bit's number. Returns the new length.
//
// No branch depends on the bits: it lists the chunks of the bitmap that have any, and then compresses each.
template <size_t sources, size_t arrays>
HWY_INLINE size_t list_bits(const TileRow* bitmap, size_t rows, size_t base, Arrays<const u32, sources> from,
                            const Arrays<u32, arrays> to, size_t length) {
  using Chunk = std::conditional_t<vector_words == 16, u16, u8>;
  constexpr size_t chunk_bits = 8 * sizeof(Chunk);
  constexpr size_t row_chunks = tile_bits / chunk_bits;
  constexpr hn::Rebind<Chunk, hn::ScalableTag<u32>> narrow;

  u32 chunks[most_listed_rows * row_chunks + vector_words];  // each one's first bit, above its bits
  u32* end = chunks;
  constexpr int place_shift = 16 + std::countr_zero(chunk_bits);
  Words places = hn::ShiftLeft<place_shift>(count_from(0));
  for (size_t row = 0; row < rows; ++row) {
    constexpr size_t vectors = std::min<size_t>(4, row_chunks / vector_words);
    for (size_t first = 0; first < row_chunks; first += vectors * vector_words) {
      const Chunk* const next = reinterpret_cast<const Chunk*>(&bitmap[row]) + first;
      Words bits[vectors];
      unrolled<vectors>([&](size_t i)
                            HWY_ATTR { bits[i] = hn::PromoteTo(words, hn::Load(narrow, next + i * vector_words)); });
      unrolled<vectors>([&](size_t i) HWY_ATTR {
        const auto used = static_cast<u32>(bits_of(words, hn::Ne(bits[i], hn::Zero(words))));
        hn::StoreU(compress(hn::Or(places, bits[i]), used), words, end);
        end += count_bits(used);
        places = hn::Add(places, hn::Set(words, vector_words << place_shift));
      });
    }
  }

  for (const u32*& array : from) array += base;
  const u32* at = chunks;
  const auto expand = [&]<size_t batch>() HWY_ATTR {
    constexpr size_t per_chunk = chunk_bits / vector_words;
    Words found[batch * per_chunk][arrays];
    u32 counts[batch * per_chunk];
    unrolled<batch * per_chunk>([&](size_t i) HWY_ATTR {
      const size_t skipped = i % per_chunk * vector_words;
      const size_t first = (at[i / per_chunk] >> 16) + skipped;
      const u32 keep = at[i / per_chunk] >> skipped & low_bits(vector_words);
      counts[i] = count_bits(keep);
      unrolled<sources>([&](size_t a) HWY_ATTR { found[i][a] = compress(hn::Load(words, from[a] + first), keep); });
      if constexpr (arrays > sources) found[i][sources] = compress(count_from(static_cast<u32>(base + first)), keep);
    });
    unrolled<batch * per_chunk>([&](size_t i) HWY_ATTR {
      unrolled<arrays>([&](size_t a) HWY_ATTR { hn::StoreU(found[i][a], words, to[a] + length); });
      length += counts[i];
    });
    at += batch;
  };
  constexpr size_t batch = vector_bytes == 16 ? 2 : 4;
  while (at + batch <= end) expand.template operator()<batch>();
  while (at < end) expand.template operator()<1>();
  return length;
}

// A list of probes, as the sieve reads it.
struct SieveList {
  const u32* windows = nullptr;
  const u32* codes = nullptr;
  const u32* extras = nullptr;
  size_t count = 0;
  u32 sieved = 0;                   // no probe here uses these diagonals of the window
  const TileRow* avoids = nullptr;  // for each diagonal, `pitch` rows with a bit for each probe that does not use it
  size_t pitch = 0;

  size_t rows() const { return divide_up<size_t>(count, tile_bits); }
};

// Makes the bit rows of the `wanted` diagonals.
HWY_FLATTEN inline void transpose_windows(SieveList& list, u32 wanted, Buffer<TileRow>& room) {
  list.pitch = list.rows() | 1;  // odd, to spread the rows over the cache
  TileRow* const avoids = room.make_room(32 * list.pitch);
  list.avoids = avoids;
  for (size_t row = 0; row < list.rows() && wanted != 0; ++row) {
    constexpr size_t vectors = tile_bits / vector_bytes;
    Bytes octets[4][vectors];  // by byte of the window
    for (size_t i = 0; i < vectors; ++i) {
      // Past the end the last probes stand in, whose bits the sieve drops.
      const size_t first = std::min(row * tile_bits + i * vector_bytes, (list.count - 1) / vector_bytes * vector_bytes);
      hn::LoadInterleaved4(bytes, reinterpret_cast<const u8*>(list.windows + first), octets[0][i], octets[1][i],
                           octets[2][i], octets[3][i]);
    }
    for (u32 rest = wanted; rest != 0; rest &= rest - 1) {
      const int diagonal = lowest_index(rest);
      const Bytes test = hn::Set(bytes, static_cast<u8>(1 << diagonal % 8));
      u8* const out = reinterpret_cast<u8*>(&avoids[diagonal * list.pitch + row]);
      unrolled<vectors>([&](size_t i) HWY_ATTR {
        const u64 bits = clear_lanes(bytes, octets[diagonal / 8][i], test);
        hwy::CopyBytes<vector_bytes / 8>(&bits, out + i * vector_bytes / 8);
      });
    }
  }
}

// Copies the entries of the probes that use no blocked diagonal, as list_bits does, and returns how many there are.
template <size_t sources, size_t arrays>
HWY_NOINLINE HWY_FLATTEN size_t sieve(const SieveList& list, u32 blocked, const Arrays<const u32, sources> from,
                                      const Arrays<u32, arrays> to) {
  const TileRow* avoids[32];
  size_t diagonals = 0;
  for (u32 rest = blocked & ~list.sieved; rest != 0; rest &= rest - 1)
    avoids[diagonals++] = &list.avoids[lowest_index(rest) * list.pitch];
  size_t length = 0;
  for (size_t first = 0; first < list.rows(); first += most_listed_rows) {
    const size_t rows = std::min(most_listed_rows, list.rows() - first);
    TileRow passing[most_listed_rows];
    constexpr size_t batch = std::min<size_t>(4, 8 / row_vectors);
    for (size_t row = 0; row < rows; row += batch) {
      Bytes all[batch * row_vectors];
      unrolled<batch * row_vectors>([&](size_t i) HWY_ATTR { all[i] = hn::Set(bytes, 0xff); });
      for (size_t d = 0; d < diagonals; ++d) {
        unrolled<batch * row_vectors>([&](size_t i) HWY_ATTR {
          all[i] = hn::And(all[i], load(avoids[d][first + row + i / row_vectors], i % row_vectors));
        });
      }
      unrolled<batch * row_vectors>([&](size_t i)
                                        HWY_ATTR { store(all[i], passing[row + i / row_vectors], i % row_vectors); });
    }
    if (const size_t last = list.count % tile_bits; last != 0 && first + rows == list.rows()) {
      auto& tail = passing[rows - 1].words;
      tail[last / 64] &= (u64{1} << last % 64) - 1;
      std::fill(tail.begin() + static_cast<int>(last / 64) + 1, tail.end(), 0);
    }
    length = list_bits(passing, rows, first * tile_bits, from, to, length);
  }
  return length;
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
