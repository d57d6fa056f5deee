// The piece tables: what each two or three queens of a probe allow in the current tile.
#if defined(QUEENS_SPLIT_JOIN_TABLES) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_TABLES
#undef QUEENS_SPLIT_JOIN_TABLES
#else
#define QUEENS_SPLIT_JOIN_TABLES
#endif

#include "host/engines/split/join.hpp"
#include "host/engines/split/sieve-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

constexpr size_t row_vectors = sizeof(TileRow) / vector_bytes;
// How many whole rows a batch may hold in registers.
constexpr size_t batch_rows = 8 / row_vectors;

HWY_INLINE Bytes load(const TileRow& row, size_t vector) {
  return hn::Load(bytes, reinterpret_cast<const u8*>(&row) + vector * vector_bytes);
}
HWY_INLINE void store(Bytes value, TileRow& row, size_t vector) {
  hn::Store(value, bytes, reinterpret_cast<u8*>(&row) + vector * vector_bytes);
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
      const size_t live = sieve<1, 2>({table.masks.data(), table.recipes.data()}, table.columns.size(), blocked,
                                      {nullptr, live_.data()});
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

// Reads a sieved list's codes, and what each allows from the piece tables.
template <int pieces>
struct Reader {
  const TileRow* tables;
  Arrays<const u32, code_words(pieces)> codes;

  HWY_INLINE Code<pieces> code(size_t at) const {
    if constexpr (code_words(pieces) == 2) return codes[0][at] | u64{codes[1][at]} << 32;
    return codes[0][at];
  }

  HWY_INLINE Bytes fits(Code<pieces> probe, size_t vector) const {
    const auto allowed = [&](int piece) HWY_ATTR {
      const auto* const table = reinterpret_cast<const u8*>(tables + piece * pieces_per_table);
      return hn::Load(bytes,
                      table + vector * vector_bytes + sizeof(TileRow) / 8 * eight_times_number<pieces>(probe, piece));
    };
    Bytes all = allowed(0);
    unrolled<pieces - 1>([&](size_t i) HWY_ATTR { all = hn::And(all, allowed(i + 1)); });
    return all;
  }
};

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
