// The piece tables: what each two queens of a probe allow in the current tile.
#if defined(QUEENS_SPLIT_JOIN_TABLES) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_TABLES
#undef QUEENS_SPLIT_JOIN_TABLES
#else
#define QUEENS_SPLIT_JOIN_TABLES
#endif

#include "host/engines/split/join.hpp"
#include "host/engines/split/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// Fills the piece tables for one tile after another.
class Tabulator {
 public:
  Tabulator(TileLayout layout, const Probing& probing, TileRow* tables)
      : queens_(2 * probing.probes->pieces), tables_(tables) {
    const Probes& probes = *probing.probes;
    for (int queen = 0; queen < queens_; ++queen) {
      const bool real = queen < probes.rows.queens;
      columns_[queen] = real ? probes.rows.allowed[queen] : 1U << spare_column(queen);
      for (u32 rest = real ? columns_[queen] : 0; rest != 0; rest &= rest - 1) {
        const int row = probes.rows.row[queen];
        const int column = lowest_index(rest);
        const auto [rising, falling] = layout.rows_for(row, column, probing.offset);
        sources_[queen][column] = {static_cast<u8>(rising), static_cast<u8>(falling)};
        windows_[queen][column] = window(diagonals_through(row, column), probes.window_start);
      }
    }
  }

  // No sieved probe names a piece with a queen on a blocked diagonal, so those are left out of the next tiles' tables.
  HWY_INLINE void block(u32 blocked) {
    for (int queen = 0; queen < queens_; ++queen) {
      u64 open = 0;
      unrolled<max_quarter_side / vector_words>([&](size_t i) HWY_ATTR {
        const Words through = hn::Load(words, &windows_[queen][i * vector_words]);
        open |= clear_lanes(words, through, hn::Set(words, blocked)) << i * vector_words;
      });
      open_[queen] = columns_[queen] & static_cast<u32>(open);
    }
  }

  HWY_NOINLINE HWY_FLATTEN void fill(const TileRow* tile) const {
    const auto allows = [&](int queen, int column, size_t v) HWY_ATTR {
      return hn::And(load(tile[sources_[queen][column][0]], v), load(tile[sources_[queen][column][1]], v));
    };
    for (int queen = 0; queen < queens_; queen += 2) {
      // A few of the first queen's rows stay in registers. The last of them are repeats, if they run out.
      constexpr size_t batch = 8 / row_vectors;
      for (u32 firsts = open_[queen]; firsts != 0;) {
        Bytes rows[batch][row_vectors];
        TileRow* out[batch];
        const u32 repeat = 1U << highest_index(firsts);
        unrolled<batch>([&](size_t i) HWY_ATTR {
          const int column = lowest_index(firsts | repeat);
          firsts &= firsts - 1;
          out[i] = tables_ + queen / 2 * table_pitch + column;
          unrolled<row_vectors>([&](size_t v) HWY_ATTR { rows[i][v] = allows(queen, column, v); });
        });
        for (u32 seconds = open_[queen + 1]; seconds != 0; seconds &= seconds - 1) {
          const size_t column = lowest_index(seconds);
          unrolled<row_vectors>([&](size_t v) HWY_ATTR {
            const Bytes second = allows(queen + 1, static_cast<int>(column), v);
            unrolled<batch>([&](size_t i) HWY_ATTR { store(hn::And(rows[i][v], second), out[i][16 * column], v); });
          });
        }
      }
    }
    tables_[0] = {};  // for the markers
  }

 private:
  // A spare queen uses no diagonal, and its rows are those of the slots in use.
  alignas(64) u32 windows_[max_quarter_queens][max_quarter_side] = {};
  std::array<u8, 2> sources_[max_quarter_queens][max_quarter_side] = {};
  u32 columns_[max_quarter_queens] = {};
  u32 open_[max_quarter_queens] = {};
  int queens_;
  TileRow* tables_;
};

struct RowVectors {
  Bytes at[row_vectors];
};

HWY_INLINE void scale_codes(const u32* codes, size_t count, Offsets* offsets) {
  constexpr hn::ScalableTag<u16> halves;
  constexpr hn::Rebind<u8, hn::ScalableTag<u16>> narrow;
  for (size_t at = 0; at < count; at += vector_words / 2) {
    const auto pieces = hn::PromoteTo(halves, hn::LoadU(narrow, reinterpret_cast<const u8*>(codes + at)));
    hn::Store(hn::ShiftLeft<std::countr_zero(sizeof(TileRow))>(pieces), halves, reinterpret_cast<u16*>(offsets + at));
  }
}

constexpr size_t offset_of(Offsets probe, size_t piece) {
  const auto half = static_cast<u32>(probe >> piece / 2 * 32);
  return piece % 2 == 0 ? half & 0xffff : half >> 16;
}
constexpr bool is_marker(Offsets probe) { return offset_of(probe, 0) == 0; }
constexpr size_t markers_left(Offsets probe) { return offset_of(probe, 1) / sizeof(TileRow); }

// The probes that a sieve has let through.
struct Survivors {
  const Offsets* offsets;  // followed by a few markers
  const u32* extras;
  size_t count;

  // The slots that fit one of them.
  template <size_t pieces>
  HWY_INLINE RowVectors fit(const TileRow* tables, size_t at) const {
    const Offsets probe = offsets[at];
    RowVectors all;
    unrolled<pieces>([&](size_t piece) HWY_ATTR {
      const size_t offset = piece < code_pieces ? offset_of(probe, piece)
                                                : (extras[at] >> 8 * (piece - code_pieces) & 0xff) * sizeof(TileRow);
      const u8* const row = reinterpret_cast<const u8*>(tables + piece * table_pitch) + offset;
      unrolled<row_vectors>([&](size_t v) HWY_ATTR {
        const Bytes allowed = hn::Load(bytes, row + v * vector_bytes);
        all.at[v] = piece == 0 ? allowed : hn::And(all.at[v], allowed);
      });
    });
    return all;
  }
};

// Zero only if the whole row is.
HWY_INLINE Bytes merged(const RowVectors& row) {
  Bytes any = row.at[0];
  unrolled<row_vectors - 1>([&](size_t v) HWY_ATTR { any = hn::Or(any, row.at[v + 1]); });
  return any;
}

// Fetches the next tile a little at a time, since it is seldom in cache and nothing else hints at it.
class Prefetcher {
 public:
  Prefetcher(const Tiles& tiles, size_t tile)
      : rows_(reinterpret_cast<const char*>(tiles.rows_of(tile))),
        head_(reinterpret_cast<const char*>(&tiles.heads()[tile])) {}

  static constexpr size_t steps = 16;
  HWY_INLINE void fetch(size_t step) const {
    unrolled<4>([&](size_t line) HWY_ATTR { prefetch(rows_ + 64 * (4 * step + line)); });
    prefetch(head_ + 64 * step);
  }

 private:
  const char* rows_;
  const char* head_;
};

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
