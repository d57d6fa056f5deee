// The steps that come before any counting: dropping the probes that a tile rules out, and filling its piece tables.
//
// Loops here and in the counting files load a whole batch before they store any of it. Many hosts forbid a load to pass
// a store whose address is still unknown, and a queue's next address always is.
#if defined(QUEENS_SPLIT_JOIN_SIEVE) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_SIEVE
#undef QUEENS_SPLIT_JOIN_SIEVE
#else
#define QUEENS_SPLIT_JOIN_SIEVE
#endif

#include <hwy/highway.h>

#include "host/split/join.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<u8> bytes;
constexpr hn::ScalableTag<u32> words;
constexpr hn::ScalableTag<u64> longs;
using Bytes = hn::Vec<hn::ScalableTag<u8>>;
using Words = hn::Vec<hn::ScalableTag<u32>>;
constexpr size_t vector_bytes = hn::MaxLanes(bytes);
constexpr size_t vector_words = hn::MaxLanes(words);
constexpr size_t row_vectors = sizeof(TileRow) / vector_bytes;
// How many whole rows a batch may hold in registers.
constexpr size_t batch_rows = 8 / row_vectors;

// Calls step(0) to step(count - 1), unrolled, so that arrays indexed by them stay in registers.
template <size_t count, class Step>
HWY_INLINE void unrolled(Step step) {
  if constexpr (count > 0) {
    unrolled<count - 1>(step);
    step(count - 1);
  }
}

HWY_INLINE Bytes load(const TileRow& row, size_t vector) {
  return hn::Load(bytes, reinterpret_cast<const u8*>(&row) + vector * vector_bytes);
}
HWY_INLINE void store(Bytes value, TileRow& row, size_t vector) {
  hn::Store(value, bytes, reinterpret_cast<u8*>(&row) + vector * vector_bytes);
}

template <class Tag>
HWY_INLINE u64 bits_of(Tag tag, hn::Mask<Tag> mask) {
  u64 bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<u8*>(&bits));
  return bits;
}

// Moves the lanes named by `keep` to the front. Highway 1.0's own Compress copies its table to the stack at each call
// under g++, and on AVX-512 it takes the zeroing form, which on AMD waits for the register's old value.
HWY_INLINE Words compress(Words values, hn::Mask<hn::ScalableTag<u32>> keep) {
#if HWY_TARGET <= HWY_AVX3
  return Words{_mm512_mask_compress_epi32(values.raw, keep.raw, values.raw)};
#else
  // One shuffle does it: of words with AVX2, and of bytes in a narrower vector.
  using Index = std::conditional_t<vector_bytes == 16, u8, u32>;
  constexpr size_t per_word = sizeof(u32) / sizeof(Index);
  alignas(vector_bytes) static constexpr auto orders = [] {
    std::array<std::array<Index, vector_words * per_word>, 1 << vector_words> all{};
    for (size_t bits = 0; bits < all.size(); ++bits) {
      for (size_t from = 0, to = 0; from < all[bits].size(); ++from) {
        if ((bits >> from / per_word & 1) != 0) all[bits][to++] = static_cast<Index>(from);
      }
    }
    return all;
  }();
  const auto order = hn::Load(hn::ScalableTag<Index>(), orders[bits_of(words, keep)].data());
#if HWY_TARGET == HWY_AVX2
  return hn::TableLookupLanes(values, hn::IndicesFromVec(words, order));
#else
  return hn::BitCast(words, hn::TableLookupBytes(hn::BitCast(bytes, values), order));
#endif
#endif
}

struct ProbeSpan {
  const u32* masks;
  const u32* codes;
  size_t count;
};

// Copies the codes, and if wanted the masks, of the entries that avoid `blocked`. Returns how many.
template <bool keep_masks>
HWY_FLATTEN size_t sieve(ProbeSpan from, u32 blocked, u32* HWY_RESTRICT masks_out, u32* HWY_RESTRICT codes_out) {
  constexpr size_t batch = row_vectors == 1 ? 8 : 4;
  const Words test = hn::Set(words, blocked);
  size_t kept = 0;
  const auto keep = [&](Words masks, Words codes, auto passing) HWY_ATTR {
    if (keep_masks) hn::StoreU(compress(masks, passing), words, masks_out + kept);
    hn::StoreU(compress(codes, passing), words, codes_out + kept);
    kept += hn::CountTrue(words, passing);
  };
  const auto passes = [&](Words masks) HWY_ATTR { return hn::Eq(hn::And(masks, test), hn::Zero(words)); };
  size_t at = 0;
  for (; at + batch * vector_words <= from.count; at += batch * vector_words) {
    Words masks[batch];
    Words codes[batch];
    unrolled<batch>([&](size_t i) HWY_ATTR {
      masks[i] = hn::LoadU(words, from.masks + at + i * vector_words);
      codes[i] = hn::LoadU(words, from.codes + at + i * vector_words);
    });
    unrolled<batch>([&](size_t i) HWY_ATTR { keep(masks[i], codes[i], passes(masks[i])); });
  }
  for (; at < from.count; at += vector_words) {
    const Words masks = hn::LoadU(words, from.masks + at);
    const auto valid = hn::FirstN(words, std::min(vector_words, from.count - at));
    keep(masks, hn::LoadU(words, from.codes + at), hn::And(valid, passes(masks)));
  }
  return kept;
}

// Fills the piece tables for one tile after another.
class Tabulator {
 public:
  Tabulator(const JoinTask& task, TileRow* tables)
      : probes_(task.probes), width_(task.join.probing.family->width), tables_(tables) {
    for (int queen = 0; queen < probes_.rows.queens; ++queen) {
      for (int column = 0; column < width_; ++column) {
        sources_[queen][column] = task.tiles.layout.rows_for(probes_.rows.row[queen], column, task.join.offset);
      }
    }
    tables[(probes_.pieces - 1) * pieces_per_table + marker_number(probes_.pieces)] = {};
  }

  // Skips the pieces that use a blocked diagonal, since no sieved probe names them.
  HWY_FLATTEN void fill(const TileRow* tile, u32 blocked) {
    for (int piece = 0; piece < probes_.pieces; ++piece) {
      const Probes::Table& table = probes_.tables[piece];
      TileRow* const out = tables_ + piece * pieces_per_table;
      for (int queen = 0; queen < table.queens; ++queen) {
        for (int column = 0; column < width_; ++column) {
          const auto [rising, falling] = sources_[table.first_queen + queen][column];
          unrolled<row_vectors>([&](size_t v) HWY_ATTR {
            store(hn::And(load(tile[rising], v), load(tile[falling], v)), squares_[queen][column], v);
          });
        }
      }
      const size_t live = sieve<false>({table.masks.data(), table.recipes.data(), table.columns.size()}, blocked,
                                       nullptr, live_.data());
      if (table.queens == 0) out[0] = tile[0];
      if (table.queens == 1) combine<1>(live, out);
      if (table.queens == 2) combine<2>(live, out);
      if (table.queens == 3) combine<3>(live, out);
    }
  }

 private:
  template <size_t queens>
  void combine(size_t live, TileRow* out) {
    std::fill_n(&live_[live], batch_rows, live_[0]);  // a batch is rounded up with repeats
    for (size_t at = 0; at < live; at += batch_rows) {
      u32 recipes[batch_rows];
      Bytes fits[batch_rows][row_vectors];
      unrolled<batch_rows>([&](size_t i) HWY_ATTR {
        recipes[i] = live_[at + i];
        unrolled<row_vectors>([&](size_t v) HWY_ATTR {
          fits[i][v] = load(squares_[0][recipes[i] & 15], v);
          if (queens > 1) fits[i][v] = hn::And(fits[i][v], load(squares_[1][recipes[i] >> 4 & 15], v));
          if (queens > 2) fits[i][v] = hn::And(fits[i][v], load(squares_[2][recipes[i] >> 8 & 15], v));
        });
      });
      unrolled<batch_rows>([&](size_t i) HWY_ATTR {
        unrolled<row_vectors>([&](size_t v) HWY_ATTR { store(fits[i][v], out[recipes[i] >> 16], v); });
      });
    }
  }

  TileRow squares_[3][max_quarter_side];
  const Probes& probes_;
  int width_;
  TileRow* tables_;
  std::array<int, 2> sources_[max_quarter_queens][max_quarter_side];
  std::array<u32, pieces_per_table + list_padding> live_;
};

// Reads what a probe allows from the piece tables.
template <int pieces>
struct Reader {
  const TileRow* tables;
  const std::array<u16, most_pieces>* wide_codes;

  HWY_INLINE size_t eight_times(u32 code, int piece) const {
    if constexpr (pieces == most_pieces) {
      return size_t{8} * wide_codes[code][piece];
    } else {
      return eight_times_number<pieces>(code, piece);
    }
  }

  HWY_INLINE Bytes fits(u32 code, size_t vector) const {
    const auto allowed = [&](int piece) HWY_ATTR {
      const auto* const table = reinterpret_cast<const u8*>(tables + piece * pieces_per_table);
      return hn::Load(bytes, table + vector * vector_bytes + sizeof(TileRow) / 8 * eight_times(code, piece));
    };
    Bytes all = allowed(0);
    unrolled<pieces - 1>([&](size_t i) HWY_ATTR { all = hn::And(all, allowed(i + 1)); });
    return all;
  }
};

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
