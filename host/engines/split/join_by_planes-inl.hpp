// Counts a tile's fitting pairs without looking at any. The probes of one group add up in four bit planes, which hold a
// 4-bit counter for each slot. The counters of 64 groups are then transposed, so that each slot has 64 bytes, and those
// are added to the row of the slot's own group.
#if defined(QUEENS_SPLIT_JOIN_BY_PLANES) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_BY_PLANES
#undef QUEENS_SPLIT_JOIN_BY_PLANES
#else
#define QUEENS_SPLIT_JOIN_BY_PLANES
#endif

#include "host/engines/split/join_counts-inl.hpp"
#include "host/engines/split/join_sieve-inl.hpp"
#include "host/engines/split/join_tables-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// Bit by bit. Without AVX-512, Highway 1.0's IfVecThenElse looks only at each lane's top bit.
HWY_INLINE Bytes select_bits(Bytes mask, Bytes yes, Bytes no) {
#if HWY_TARGET <= HWY_AVX3
  return hn::IfVecThenElse(mask, yes, no);
#else
  return hn::Or(hn::And(mask, yes), hn::AndNot(mask, no));
#endif
}

// Adds bits to `sum`, and returns the carry. Taking that from the new sum spares a copy of the old one.
HWY_INLINE Bytes add_bits(Bytes& sum, Bytes a, Bytes b) {
#if HWY_TARGET <= HWY_AVX3
  sum = hn::Xor3(sum, a, b);
  return Bytes{_mm512_ternarylogic_epi64(a.raw, b.raw, sum.raw, 0xd4)};  // the majority of a, b and not sum
#else
  const Bytes either = hn::Xor(a, b);
  sum = hn::Xor(sum, either);
  return hn::Or(hn::And(a, b), hn::AndNot(sum, either));
#endif
}
HWY_INLINE Bytes add_bits(Bytes& sum, Bytes a) {
  sum = hn::Xor(sum, a);
  return hn::AndNot(sum, a);
}

// Exchanges the bits of `high` under the mask with those of `low` that lie `shift` above them.
template <int shift>
HWY_INLINE void swap_bits(Bytes& low, Bytes& high, u8 mask) {
  const Bytes down = hn::BitCast(bytes, hn::ShiftRight<shift>(hn::BitCast(longs, low)));
  const Bytes up = hn::BitCast(bytes, hn::ShiftLeft<shift>(hn::BitCast(longs, high)));
  low = select_bits(hn::Set(bytes, mask), low, up);
  high = select_bits(hn::Set(bytes, mask), down, high);
}

// A vector's 16-byte blocks, within which byte shuffles work.
inline constexpr size_t vector_blocks = vector_bytes / 16;

// Block j of vector i changes places with block i of vector j.
HWY_INLINE void transpose_blocks([[maybe_unused]] Bytes (&v)[vector_blocks]) {
#if HWY_TARGET <= HWY_AVX3
  unrolled<2>([&](size_t /*round*/) HWY_ATTR {
    const __m512i a = v[0].raw, b = v[1].raw, c = v[2].raw, d = v[3].raw;
    v[0].raw = _mm512_maskz_shuffle_i64x2(0xff, a, b, 0x88);
    v[1].raw = _mm512_maskz_shuffle_i64x2(0xff, c, d, 0x88);
    v[2].raw = _mm512_maskz_shuffle_i64x2(0xff, a, b, 0xdd);
    v[3].raw = _mm512_maskz_shuffle_i64x2(0xff, c, d, 0xdd);
  });
#elif HWY_TARGET == HWY_AVX2
  const Bytes lower = hn::ConcatLowerLower(bytes, v[1], v[0]);
  v[1] = hn::ConcatUpperUpper(bytes, v[1], v[0]);
  v[0] = lower;
#endif
}

// Within each block, byte j of vector i changes places with byte i of vector j.
HWY_INLINE void transpose_bytes(Bytes (&v)[16]) {
  unrolled<4>([&](size_t /*round*/) HWY_ATTR {
    Bytes next[16];
    unrolled<8>([&](size_t i) HWY_ATTR {
      next[2 * i] = hn::InterleaveLower(bytes, v[i], v[i + 8]);
      next[2 * i + 1] = hn::InterleaveUpper(bytes, v[i], v[i + 8]);
    });
    unrolled<16>([&](size_t i) HWY_ATTR { v[i] = next[i]; });
  });
}

// Counts one tile against the probing groups, a block at a time.
class PlaneCounter {
 public:
  PlaneCounter(ByteCounts& counts, const TileHead& tile, const Prefetcher& next)
      : counts_(counts), tile_(tile), next_(next) {
    constexpr hn::ScalableTag<u16> halves;
    for (size_t slot = 0; slot < tile_bits; slot += 2 * vector_words) {
      const auto groups = hn::LoadU(halves, &tile.group[slot]);
      const auto paired = hn::InterleaveLower(halves, groups, hn::ShiftRightBytes<8>(halves, groups));
      constexpr hn::Half<hn::ScalableTag<u16>> half;
      unrolled<2>([&](size_t i) HWY_ATTR {
        const Words wide = hn::PromoteTo(words, i == 0 ? hn::LowerHalf(half, paired) : hn::UpperHalf(half, paired));
        hn::Store(hn::BitCast(longs, hn::ShiftLeft<std::countr_zero(sizeof(TileRow))>(wide)), longs,
                  &row_offsets_[(slot + i * vector_words) / 2]);
      });
    }
  }

  // Takes the next groups' probes: the sieved ones, with their markers.
  void add(const TileRow* tables, int pieces, const Survivors& probes, u32 groups) {
    constexpr std::array by_pieces{&PlaneCounter::add_probes<2>, &PlaneCounter::add_probes<3>,
                                   &PlaneCounter::add_probes<4>, &PlaneCounter::add_probes<most_plane_pieces>};
    for (size_t at = 0; groups > 0;) {
      const u32 taken = std::min(groups, block_groups - groups_);
      at = (this->*by_pieces[pieces - 2])(tables, probes, at, taken);
      groups -= taken;
      groups_ += taken;
      if (groups_ == block_groups) end_block();
    }
  }

  void end_block() {
    if (groups_ == 0) return;
    rows_ = reinterpret_cast<u8*>(counts_.block(first_));
    if (carried_ > 0) add_carries();
    add_to_rows(next_);
    first_ += std::exchange(groups_, 0);
  }

 private:
  // Returns where the next group's probes start. A group has so few that a branch on its end would mostly be
  // mispredicted. So the planes are stored after every four probes, and cleared if a marker follows those.
  template <size_t pieces>
  HWY_NOINLINE HWY_FLATTEN size_t add_probes(const TileRow* tables, const Survivors probes, size_t at, u32 groups) {
    Bytes planes[row_vectors][4];
    unrolled<4 * row_vectors>([&](size_t i) HWY_ATTR { planes[i / 4][i % 4] = hn::Zero(bytes); });
    // What follows four probes is read a round early, since the stores' addresses depend on it.
    struct Sequel {
      size_t ends;  // all ones if the group does
      size_t next;
    };
    const auto sequel_of = [&](size_t four) HWY_ATTR {
      const Offsets fifth = probes.offsets[four + 4];
      const size_t ends = -static_cast<size_t>(is_marker(fifth));
      return Sequel{ends, four + 4 + (markers_left(fifth) & ends)};
    };
    Sequel sequel = sequel_of(at);
    for (TileRow *out = counters_[0] + groups_, *const end = out + groups; out < end;) {
      const auto [ends, next] = sequel;
      sequel = sequel_of(next);
      RowVectors twos[2];
      unrolled<2>([&](size_t pair) HWY_ATTR {
        const RowVectors a = probes.fit<pieces>(tables, at + 2 * pair);
        const RowVectors b = probes.fit<pieces>(tables, at + 2 * pair + 1);
        unrolled<row_vectors>([&](size_t v) HWY_ATTR { twos[pair].at[v] = add_bits(planes[v][0], a.at[v], b.at[v]); });
      });
      RowVectors sixteens;
      unrolled<row_vectors>([&](size_t v) HWY_ATTR {
        const Bytes fours = add_bits(planes[v][1], twos[0].at[v], twos[1].at[v]);
        sixteens.at[v] = add_bits(planes[v][3], add_bits(planes[v][2], fours));
      });
      if (HWY_UNLIKELY(!is_zero(merged(sixteens)))) {
        unrolled<row_vectors>([&](size_t v) HWY_ATTR { store(sixteens.at[v], carries_[carried_], v); });
        carry_groups_[carried_] = static_cast<u32>(out - counters_[0]);
        if (++carried_ == most_listed_rows) add_carries();
      }

      const Bytes stale = hn::BitCast(bytes, hn::Set(longs, ends));
      unrolled<4 * row_vectors>([&](size_t i) HWY_ATTR {
        store(planes[i / 4][i % 4], out[i % 4 * plane_pitch], i / 4);
        planes[i / 4][i % 4] = hn::AndNot(stale, planes[i / 4][i % 4]);
      });
      at = next;
      out -= ends;
    }
    return at;
  }

  HWY_NOINLINE HWY_FLATTEN void add_to_rows(const Prefetcher next) {
    for (u32 group = groups_; group % vector_bytes != 0; ++group) {
      unrolled<4>([&](size_t plane) HWY_ATTR { counters_[plane][group] = {}; });
    }
    // Of a row's groups, a vector each.
    const size_t stripes = row_vectors == 1 ? 1 : divide_up<size_t>(groups_, vector_bytes);
    for (size_t stripe = 0; stripe < stripes; ++stripe) make_nibbles(stripe * vector_bytes);
    for (size_t block = 0; block < sizeof(TileRow) / 16; ++block) {
      for (size_t j = 0; j < 4; ++j) {
        next.fetch(4 * block + j);
        for (size_t stripe = 0; stripe < stripes; ++stripe) {
          const TileRow* const from = &counters_[j][stripe * vector_bytes + block % vector_blocks * 16];
          Bytes nibbles[16];
          unrolled<16>([&](size_t i) HWY_ATTR { nibbles[i] = load(from[i], block / vector_blocks); });
          transpose_bytes(nibbles);
          u8* const rows = rows_ + stripe * vector_bytes;
          const u64* const offsets = &row_offsets_[64 * block + j];
          unrolled<4>([&](size_t i) HWY_ATTR { add_eight(&nibbles[4 * i], rows, offsets + 16 * i); });
        }
      }
    }
  }

  HWY_NOINLINE HWY_FLATTEN void add_carries() {
    u32 places[most_listed_rows * tile_bits + vector_words];
    const size_t listed = list_bits<0, 1>(carries_, std::exchange(carried_, 0), 0, {}, {places}, 0);
    u8* const rows = reinterpret_cast<u8*>(counts_.block(first_));
    for (const u32 place : std::span(places, listed)) {
      const u32 tiled = tile_.group[place % tile_bits];
      const u32 group = carry_groups_[place / tile_bits];
      if (u8& count = rows[sizeof(TileRow) * tiled + group]; count < 128 - 16) {
        count += 16;
      } else {
        counts_.carry(tiled, first_ + group, 16);
      }
    }
  }

  // Turns the planes of a vector's worth of groups into nibbles: byte p of counters_[j] then counts slots 8p + j and
  // 8p + j + 4. It also does the part of the transposition that crosses blocks.
  HWY_INLINE void make_nibbles(size_t first) {
    for (size_t group = first; group < first + 16; ++group) {
      unrolled<row_vectors>([&](size_t v) HWY_ATTR {
        Bytes all[4][vector_blocks];
        unrolled<vector_blocks>([&](size_t b) HWY_ATTR {
          unrolled<4>([&](size_t j) HWY_ATTR { all[j][b] = load(counters_[j][group + 16 * b], v); });
          unrolled<2>([&](size_t i) HWY_ATTR { swap_bits<1>(all[2 * i][b], all[2 * i + 1][b], 0x55); });
          unrolled<2>([&](size_t i) HWY_ATTR { swap_bits<2>(all[i][b], all[i + 2][b], 0x33); });
        });
        unrolled<4>([&](size_t j) HWY_ATTR {
          transpose_blocks(all[j]);
          unrolled<vector_blocks>([&](size_t b) HWY_ATTR { store(all[j][b], counters_[j][group + 16 * b], v); });
        });
      });
    }
  }

  // Adds the nibbles of eight slots, whose offsets lie four apart. A byte is below 128 before, and gains 120 at most.
  HWY_INLINE void add_eight(const Bytes* nibbles, u8* rows, const u64* offsets) const {
    size_t at[8];
    unrolled<4>([&](size_t i) HWY_ATTR {
      at[2 * i] = static_cast<u32>(offsets[4 * i]);
      at[2 * i + 1] = offsets[4 * i] >> 32;
    });
    // With two copies of the pointer that it cannot tell are equal, the compiler spends no addition on an address.
    const u8* from = rows;
    asm("" : "+r"(from));
    Bytes any = hn::Zero(bytes);
    unrolled<8>([&](size_t i) HWY_ATTR {
      const Bytes sum = hn::Add(hn::Load(bytes, from + at[i]), nibble(nibbles[i / 2], i % 2));
      hn::Store(sum, bytes, rows + at[i]);
      any = hn::Or(any, sum);
    });
    if (HWY_UNLIKELY(high_bits(any) != 0)) {
      const auto offset = [&](int i) { return static_cast<u32>(offsets[i / 2 * 4] >> i % 2 * 32); };
      u32 full = 0;
      for (int i = 0; i < 8; ++i) full |= (high_bits(hn::Load(bytes, rows + offset(i))) != 0 ? 1U : 0U) << i;
      for (; full != 0; full &= full - 1) counts_.widen(offset(lowest_index(full)) / sizeof(TileRow), first_);
    }
  }

  static HWY_INLINE Bytes nibble(Bytes both, size_t which) {
    const Bytes low = which == 0 ? both : hn::BitCast(bytes, hn::ShiftRight<4>(hn::BitCast(longs, both)));
    return hn::And(low, hn::Set(bytes, 15));
  }

  static HWY_INLINE u64 high_bits(Bytes counts) {
    constexpr hn::ScalableTag<std::int8_t> signs;
    return bits_of(signs, hn::Lt(hn::BitCast(signs, counts), hn::Zero(signs)));
  }

  // By plane and group. The spare rows keep a group's planes in different sets of the cache.
  static constexpr size_t plane_pitch = block_groups + 4;
  TileRow counters_[4][plane_pitch];
  // The slots whose counters have wrapped in this block, and the group of each such row.
  TileRow carries_[most_listed_rows];
  u32 carry_groups_[most_listed_rows];
  size_t carried_ = 0;
  alignas(64) u64 row_offsets_[tile_bits / 2];  // entry 4p + j has those of slots 8p + j and 8p + j + 4
  ByteCounts& counts_;
  const TileHead& tile_;
  Prefetcher next_;
  // The current block: its rows, its first column, and how many it has so far.
  u8* rows_ = nullptr;
  u32 first_ = 0;
  u32 groups_ = 0;
};

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
