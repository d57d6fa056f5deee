// What a probe allows in one tile, looked up in shared memory. A team of eight lanes takes a probe, 64 slots to a lane.
//
// A row of the tile fills half of the banks. So two queens, or two tables of two queens, share each line, and odd teams
// read them in the opposite order. Teams then never collide. An odd one out fills both halves.
#pragma once

#include "kernels/split_probes.cuh"

namespace queens::split {

inline constexpr u32 team_lanes = 8;
inline constexpr u32 warp_teams = gpu::warp_size / team_lanes;
__device__ inline u32 team() { return threadIdx.x / team_lanes; }
__device__ inline u32 teams() { return blockDim.x / team_lanes; }
__device__ inline u32 member() { return threadIdx.x % team_lanes; }

inline constexpr int most_tables = 4;
// A team looks this many probes up at a time.
inline constexpr u32 scan_width = 4;

using TableLine = u64[most_tables][team_lanes];  // by the byte of a code that names two columns
using SquareLines = u64[max_quarter_side][2][team_lanes];

// Queens past a probe's last stand in column 0 and allow every slot.
constexpr int looked_up_queens(int tables, int queens) { return std::max({queens, 2 * tables, 1}); }
constexpr size_t table_bytes(int tables, TileLayout layout) {
  return tables == 0 ? 0 : sizeof(TableLine) * max_quarter_side * layout.side;
}
constexpr size_t square_bytes(int tables, int queens) {
  return sizeof(SquareLines) * divide_up(looked_up_queens(tables, queens), 2);
}

// By queen and column: the two rows of a tile that a square needs.
struct SquareRows {
  u16 at[max_quarter_queens][max_quarter_side];

  // Every thread of the block must call it.
  __device__ void fill(const DeviceJoins::List& list, TileLayout layout) {
    for (u32 square = threadIdx.x; square < max_quarter_queens * max_quarter_side; square += blockDim.x) {
      const int queen = static_cast<int>(square / max_quarter_side);
      const int column = static_cast<int>(square % max_quarter_side);
      const auto rows = layout.rows_for(list.rows.row[queen], column, list.offset);
      at[queen][column] = static_cast<u16>(queen < list.rows.queens ? rows[0] | rows[1] << 8 : 0);
    }
  }
};

// The first 2 x `tables` queens go two at a time, and any others singly.
template <int tables>
class Tables {
 public:
  __device__ Tables(TableLine* lines, TileLayout layout, int queens)
      : lines_(lines),
        squares_(reinterpret_cast<SquareLines*>(reinterpret_cast<char*>(lines) + table_bytes(tables, layout))),
        side_(layout.side),
        queens_(queens),
        looked_up_(looked_up_queens(tables, queens)) {
#pragma unroll
    for (int step = 0; step < tables; ++step) {
      const u32 table = step ^ team() % 2;
      // Passing these through a shuffle stops the compiler from deriving them again at every load.
      offsets_[step] = __shfl_sync(gpu::whole_warp, u32{sizeof(u64)} * (table * team_lanes + member()), lane());
      selectors_[step] = __shfl_sync(gpu::whole_warp, 0x5504 + 16 * piece_in(table), lane());
    }
  }

  // The block fills the squares, waits at a barrier, and then fills the tables. For that four lanes take a row.
  __device__ void fill_squares(const TileRow* rows, const SquareRows& sources) const {
    const u32 count = 2 * max_quarter_side * divide_up<u32>(looked_up_, 2);
#pragma unroll 3
    for (u32 square = threadIdx.x / row_lanes; square < count; square += blockDim.x / row_lanes) {
      const u32 pair = square / (2 * max_quarter_side);
      const u32 column = square / 2 % max_quarter_side;
      const u32 both = sources.at[std::min(2 * pair + square % 2, looked_up_ - 1)][column];
      store(squares_[pair][column][square % 2], load(rows[both % 256].words.data()),
            load(rows[both / 256].words.data()));
    }
  }

  // Only for probes that avoid the diagonals `sieved`, which leaves about a quarter of the entries.
  __device__ void fill_tables(const SquareWindows& windows, u32 sieved) const {
    if constexpr (tables > 0) {
      // A warp takes two tables. In the first each row's lanes keep the first queen still and move the second, and in
      // the other the reverse, so that they read from opposite halves too.
      const u32 half = threadIdx.x / row_lanes % 2;
      const u32 stride = half == 0 ? max_quarter_side : 1;
      for (u32 task = team(); task < most_tables / 2 * max_quarter_side; task += teams()) {
        const u32 pair = task / max_quarter_side;
        const u32 column = task % max_quarter_side;
        const u32 piece = piece_in(2 * pair + half);
        const u32 lane_half = lane() / max_quarter_side;
        const u32 moving = 2 * piece_in(2 * pair + lane_half) + 1 - lane_half;
        const u32 open = __ballot_sync(gpu::whole_warp, is_open(windows, sieved, moving, lane() % max_quarter_side));
        if (!is_open(windows, sieved, 2 * piece + half, column)) continue;
        const Words<4> still = load(squares_[piece][column][half]);
        TableLine* const first = lines_ + column * (half == 0 ? 1 : max_quarter_side);
#pragma unroll 1
        for (u32 rest = open >> max_quarter_side * half & 0xffff; rest != 0;) {
          const u32 other = highest_index(rest);
          rest ^= 1U << other;
          store(first[other * stride][2 * pair + half], still, load(squares_[piece][other][1 - half]));
        }
      }
    }
  }

  // Clears the slots that each probe attacks.
  __device__ void narrow(const Probe* probes, u64 (&fits)[scan_width]) const {
    Probe codes[scan_width];
#pragma unroll
    for (u32 i = 0; i < scan_width; ++i) codes[i] = probes[i];
#pragma unroll
    for (int step = 0; step < tables; ++step) {
#pragma unroll
      for (u32 i = 0; i < scan_width; ++i) {
        static_assert(sizeof(TableLine) == 256, "one instruction makes an address out of a code's byte");
        const u32 offset = __byte_perm(static_cast<u32>(codes[i]), offsets_[step], selectors_[step]);
        fits[i] &= *reinterpret_cast<const u64*>(reinterpret_cast<const char*>(lines_) + offset);
      }
    }
#pragma unroll
    for (u32 step = 2 * tables; step < max_quarter_queens; ++step) {
      if (step >= looked_up_) break;
      const u32 half = (step ^ team()) % 2;
      const u32 queen = std::min(step / 2 * 2 + half, looked_up_ - 1);
#pragma unroll
      for (u32 i = 0; i < scan_width; ++i) {
        const u32 column = static_cast<u32>(codes[i] >> step / 8 * 32) >> 4 * (queen % 8) & 15;
        fits[i] &= squares_[step / 2][column][half][member()];
      }
    }
  }

 private:
  static constexpr u32 row_lanes = sizeof(TileRow) / sizeof(Words<4>);
  __device__ static Words<4> load(const u64* row) {
    return reinterpret_cast<const Words<4>*>(row)[threadIdx.x % row_lanes];
  }
  __device__ static void store(u64* row, Words<4> one, const Words<4>& other) {
#pragma unroll
    for (int i = 0; i < 4; ++i) one.at[i] &= other.at[i];
    reinterpret_cast<Words<4>*>(row)[threadIdx.x % row_lanes] = one;
  }

  __device__ static u32 piece_in(u32 table) { return std::min<u32>(table, std::max(tables - 1, 0)); }

  __device__ bool is_open(const SquareWindows& windows, u32 sieved, u32 queen, u32 column) const {
    return column < (queen < queens_ ? side_ : 1) && (windows.at[queen][column] & sieved) == 0;
  }

  TableLine* lines_;
  SquareLines* squares_;
  u32 side_;
  u32 queens_;
  u32 looked_up_;
  u32 offsets_[most_tables] = {};    // within a line, at each step
  u32 selectors_[most_tables] = {};  // that put the step's byte of a code above that
};

}  // namespace queens::split
