// The join: a block takes one tile, and each of its warps one group of probes at a time.
//
// The block tabulates in shared memory what each two queens of a probe allow. A warp sieves its group, and then works
// as four teams of eight lanes: a team takes a probe, and each lane 64 bits of the tile. A GPU has no bytewise
// popcount, so lanes count hits bit by bit in carry-save form, and count bytes only at the end of a group.
// Where hits are rare, any placement may lie anywhere in the tile, and each bit's count is recorded alone.
#pragma once

#include "kernels/split_lists.cuh"

namespace queens::split {

inline constexpr int most_join_threads = 512;
inline constexpr int team_lanes = 8;
inline constexpr int teams = gpu::warp_size / team_lanes;
inline constexpr int tile_lanes = tile_bits / 8;
// A warp stages this many groups' counts, which is what one memory sector of a rectangle's row holds.
inline constexpr int staged_groups = 8;

struct JoinLaunch {
  ProbeLists probes;
  const DeviceBatch::Join* joins;
  const u32* first_blocks;  // by join
  u32 join_count;
  const TileHead* heads;
  const TileRow* rows;
  TileLayout layout;
  u32* counts;
  unsigned long long* totals;  // of the hits, then of the probes tested
};

struct WarpMemory {
  u16 queue[32 * gpu::warp_size];
  u64 staged[staged_groups][team_lanes + 1];  // padded against bank conflicts
};

struct BlockMemory {
  u64 squares[max_quarter_queens][max_quarter_side][team_lanes];
  u32 sieves[2 * max_quarter_queens];  // rows of `users` that a probe must avoid
  u32 sieve_count;
  u32 unused[7];  // keeps what follows on a 128-byte line
};
static_assert(sizeof(BlockMemory) % 128 == 0);

// A line holds the same entry of two tables, one in each half of the banks. Odd teams read the two in the opposite
// order, so that teams never collide. An odd last table fills both halves. With no tables, probes go queen by queen.
using TableLine = u64[2][team_lanes];
constexpr int table_pairs(int tables) { return (tables + 1) / 2; }
constexpr int lines_per_pair(TileLayout layout) { return max_quarter_side * layout.side; }
constexpr size_t join_shared_bytes(int tables, TileLayout layout, int threads) {
  return sizeof(BlockMemory) + sizeof(TableLine) * table_pairs(tables) * lines_per_pair(layout) +
         sizeof(WarpMemory) * (threads / gpu::warp_size);
}

// For each bit of a lane's 64, its hits so far in binary.
struct BitCounters {
  u64 ones = 0;
  u64 twos = 0;
  u64 fours = 0;

  // Returns the bits that reached eight.
  __device__ u64 add(const u64 (&fits)[4]) {
    const auto full_add = [](u64& sum, u64 a, u64 b) {
      const u64 carry = (sum & a) | (sum & b) | (a & b);
      sum ^= a ^ b;
      return carry;
    };
    const u64 first = full_add(ones, fits[0], fits[1]);
    const u64 carry = full_add(twos, first, full_add(ones, fits[2], fits[3]));
    fours ^= carry;
    return carry & ~fours;
  }

  // At most 56 in each byte, so the four teams' sum fits too.
  __device__ u64 by_byte() const {
    const auto by_nibble = [](u64 bits) {
      bits -= bits >> 1 & 0x5555555555555555;
      return (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    };
    const auto fold = [](u64 nibbles) { return (nibbles & 0x0f0f0f0f0f0f0f0f) + (nibbles >> 4 & 0x0f0f0f0f0f0f0f0f); };
    return fold(by_nibble(ones) + 2 * by_nibble(twos)) + 4 * fold(by_nibble(fours));
  }
};

template <int tables>
class TileJoin {
  using Code = std::conditional_t<tables == 0 || (tables > 4), u64, u32>;

 public:
  __device__ TileJoin(const JoinLaunch& launch, u32 number)
      : launch_(launch),
        join_(launch.joins[number]),
        list_(launch.probes.lists[join_.list]),
        tile_(join_.first_tile + blockIdx.x - launch.first_blocks[number]),
        block_(*gpu::dynamic_shared<BlockMemory>()),
        lines_(reinterpret_cast<TableLine*>(&block_ + 1)),
        warp_(reinterpret_cast<WarpMemory*>(
            lines_ + table_pairs(tables) * lines_per_pair(launch.layout))[threadIdx.x / gpu::warp_size]) {}

  __device__ void run() {
    // Passing these through a shuffle stops the compiler from deriving them again at every load.
    for (u32 step = 0; step < 2; ++step) {
      own_parts_[step] =
          __shfl_sync(gpu::whole_warp, u32{sizeof(u64)} * ((step ^ team()) % 2 * team_lanes + member()), lane());
    }
    fill_squares();
    if (threadIdx.x == 0) list_sieves();
    __syncthreads();
    if constexpr (tables > 0) fill_tables();
    __syncthreads();

    join_.by_hit ? count_by_hit() : count_by_lane();
    for (int step = gpu::warp_size / 2; step > 0; step /= 2) hits_ += __shfl_down_sync(gpu::whole_warp, hits_, step);
    if (lane() < 2 && probes_ != 0) atomicAdd(launch_.totals + lane(), lane() == 0 ? hits_ : probes_);
  }

 private:
  __device__ static u32 lane() { return threadIdx.x % gpu::warp_size; }
  __device__ static u32 team() { return lane() / team_lanes; }
  __device__ static u32 member() { return threadIdx.x % team_lanes; }

  __device__ void count_by_hit() {
    for (u32 group = threadIdx.x / gpu::warp_size; group < list_.groups; group += blockDim.x / gpu::warp_size) {
      const auto [ones, twos, fours] = count_group(group);
      for (u64 rest = ones | twos | fours; rest != 0; rest &= rest - 1) {
        const int bit = lowest_index(rest);
        record(64 * member() + bit, group, (ones >> bit & 1) + 2 * (twos >> bit & 1) + 4 * (fours >> bit & 1));
      }
    }
  }

  __device__ void count_by_lane() {
    const u32 stride = blockDim.x / gpu::warp_size * staged_groups;
    for (u32 first = threadIdx.x / gpu::warp_size * staged_groups; first < list_.groups; first += stride) {
      const u32 groups = list_.groups - first < staged_groups ? list_.groups - first : staged_groups;
      for (u32 group = 0; group < groups; ++group) {
        u64 counts = count_group(first + group).by_byte();
        counts += __shfl_xor_sync(gpu::whole_warp, counts, team_lanes);
        counts += __shfl_xor_sync(gpu::whole_warp, counts, 2 * team_lanes);
        if (lane() < team_lanes) warp_.staged[group][lane()] = counts;
      }
      __syncwarp();
      const u32 group = lane() % staged_groups;
      for (u32 byte = lane() / staged_groups; byte < tile_lanes && group < groups;
           byte += gpu::warp_size / staged_groups) {
        record(8 * byte, first + group, reinterpret_cast<const u8*>(warp_.staged[group])[byte]);
      }
      __syncwarp();
    }
  }

  // Queens past the last allow everything, which rounds a probe up to whole tables.
  __device__ void fill_squares() {
    const TileRow* const rows = launch_.rows + u64{tile_} * launch_.layout.rows();
    const auto part = [&](int row) { return rows[row].words[member()]; };
    const int queens = tables > 0 ? 2 * tables : list_.rows.queens + 1;
    for (int square = threadIdx.x / team_lanes;
         square < max_quarter_side * (queens < max_quarter_queens ? queens : max_quarter_queens);
         square += blockDim.x / team_lanes) {
      const int queen = square / max_quarter_side;
      const int column = square % max_quarter_side;
      const auto sources = launch_.layout.rows_for(list_.rows.row[queen], column, join_.offset);
      block_.squares[queen][column][member()] =
          queen < list_.rows.queens ? part(sources[0]) & part(sources[1]) : part(0);
    }
  }

  __device__ void list_sieves() {
    block_.sieve_count = 0;
    for (DiagonalSet shared = launch_.heads[tile_].shared; shared != 0; shared &= shared - 1) {
      const int bit = lowest_index(shared);
      const int row = bit < 32 ? launch_.layout.rising_row(bit - join_.offset.rising)
                               : launch_.layout.falling_row(bit - 32 - join_.offset.falling);
      if (row != 0) block_.sieves[block_.sieve_count++] = row - 1;
    }
  }

  __device__ void fill_tables() {
    const int lines = lines_per_pair(launch_.layout);
    const int half = team() % 2;
    for (int pair = 0; pair < table_pairs(tables); ++pair) {
      const int table = 2 * pair + half < tables ? 2 * pair + half : tables - 1;
      for (int line = threadIdx.x / (2 * team_lanes); line < lines; line += blockDim.x / (2 * team_lanes)) {
        lines_[line * table_pairs(tables) + pair][half][member()] =
            block_.squares[2 * table][line % max_quarter_side][member()] &
            block_.squares[2 * table + 1][line / max_quarter_side][member()];
      }
    }
  }

  __device__ u64 allowed_by(Code code) const {
    u64 fits = ~u64{0};
    if constexpr (tables == 0) {
      fits = block_.squares[0][code & 15][member()];
      for (int queen = 1; queen < list_.rows.queens; ++queen)
        fits &= block_.squares[queen][code >> 4 * queen & 15][member()];
    } else {
#pragma unroll
      for (int step = 0; step < tables; ++step) {
        const u32 half = (step ^ team()) % 2;
        const u32 table = (step ^ 1) < tables ? step / 2 * 2 + half : step;
        const u32 line = __byte_perm(static_cast<u32>(u64{code} >> step / 4 * 32), 0, 0x4440 + table % 4);
        const u32 offset = line * sizeof(TableLine) * table_pairs(tables) + own_parts_[step % 2];
        fits &= *reinterpret_cast<const u64*>(gpu::dynamic_shared<char>() + sizeof(BlockMemory) +
                                              step / 2 * sizeof(TableLine) + offset);
      }
    }
    return fits;
  }

  __device__ void record(u32 slot, u32 group, u32 count) {
    if (count == 0) return;
    atomicAdd(&launch_.counts[join_.counts + launch_.heads[tile_].group[slot] * join_.pitch + group], count);
    hits_ += count;
  }

  // Joins the probes whose codes the first `probes` lanes hold.
  __device__ void scan(Code code, u32 probes, u32 group, BitCounters& counters) {
    for (u32 first = 0; first < probes; first += 4 * teams) {
      u64 fits[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const u32 source = first + i * teams + team();
        fits[i] = allowed_by(__shfl_sync(gpu::whole_warp, code, source)) & (source < probes ? ~u64{0} : 0);
      }
      for (u64 eights = counters.add(fits); eights != 0; eights &= eights - 1)
        record(64 * member() + lowest_index(eights), group, 8);
    }
  }

  // Queues the probes from `start` on that pass the sieve, `share` of them to a lane. Returns how many pass.
  __device__ u32 sieve(u32 first_word, u32 start, u32 length, u32 share) {
    const u32 own = start + lane() * share;
    u32 passing = 0;
    if (own < length) {
      const u32* const users = launch_.probes.users + first_word + own / 32;
      u32 blocked = 0;
#pragma unroll 4
      for (u32 i = 0; i < block_.sieve_count; ++i) blocked |= users[u64{block_.sieves[i]} * launch_.probes.words];
      passing = ~blocked >> own % 32 & low_bits(length - own < share ? length - own : share);
    }
    u32 end = count_bits(passing);
    for (u32 step = 1; step < gpu::warp_size; step *= 2) {
      const u32 before = __shfl_up_sync(gpu::whole_warp, end, step);
      end += lane() >= step ? before : 0;
    }
    for (u32 at = end; passing != 0; passing &= passing - 1)
      warp_.queue[--at] = static_cast<u16>(lane() * share + lowest_index(passing));
    __syncwarp();
    return __shfl_sync(gpu::whole_warp, end, gpu::warp_size - 1);
  }

  __device__ BitCounters count_group(u32 group) {
    const u32 length = launch_.probes.length(list_.first_group + group);
    const u32 first_word = launch_.probes.first_words[list_.first_group + group];
    const ColumnCode* const codes = launch_.probes.codes + u64{32} * first_word;
    u32 share = 32;  // a short group is spread over all the lanes
    while (share > 1 && share / 2 * gpu::warp_size >= length) share /= 2;

    BitCounters counters;
    Code code = 0;
    u32 held = 0;  // lanes that hold a probe; a part-filled warp waits for the next stretch
    for (u32 start = 0; start < length; start += share * gpu::warp_size) {
      const u32 queued = sieve(first_word, start, length, share);
      probes_ += queued;
      for (u32 taken = 0; taken < queued;) {
        const u32 wanted = gpu::warp_size - held < queued - taken ? gpu::warp_size - held : queued - taken;
        if (lane() - held < wanted) code = static_cast<Code>(codes[start + warp_.queue[taken + lane() - held]]);
        taken += wanted;
        held = (held + wanted) % gpu::warp_size;
        if (held == 0) scan(code, gpu::warp_size, group, counters);
      }
      __syncwarp();
    }
    scan(code, held, group, counters);
    return counters;
  }

  const JoinLaunch& launch_;
  const DeviceBatch::Join& join_;
  const DeviceBatch::List& list_;
  u32 tile_;
  BlockMemory& block_;
  TableLine* lines_;
  WarpMemory& warp_;
  u32 own_parts_[2] = {};  // where in a line this lane reads, at even and odd steps
  unsigned long long hits_ = 0;
  u32 probes_ = 0;  // the whole warp's
};

template <int tables>
__global__ void __launch_bounds__(most_join_threads, 2) join_tiles(const __grid_constant__ JoinLaunch launch) {
  TileJoin<tables>(launch, last_at_most(launch.first_blocks, launch.join_count, blockIdx.x)).run();
}

}  // namespace queens::split
