// The join. A block takes a bundle of tiles and a slab of probing groups.
//
// It sieves the slab by the diagonals that the whole bundle shares, and copies what passes to a list of its own. Each
// tile then sieves that much shorter list by the rest of its diagonals, into a queue in shared memory. Where a list or
// a queue is too short, the block takes its probes in several rounds.
#pragma once

#include "kernels/split_counts.cuh"
#include "kernels/split_lists.cuh"

namespace queens::split {

// The blocks' own lists. There are as many as blocks can run at once, and a block takes any that is free.
struct BundleLists {
  Probe* probes;
  u32* users;
  unsigned* taken;  // by list
  u32 count;
  u32 capacity;  // a multiple of marked_probes, and at least a queue's
};

struct JoinLaunch {
  Listing listing;
  BundleLists bundle_lists;
  const DeviceJoins::Join* joins;
  const u32* first_blocks;  // by join
  u32 join_count;
  u32 first_block;  // of this launch
  TileLayout layout;
  DiagonalShift window;
  u32 slab_groups;
  u32 queue_capacity;  // a multiple of marked_probes
  Planes planes;
  unsigned long long* totals;  // of the hits, then of the probes tested
};

inline constexpr u32 most_queue_capacity = 8192 - marked_probes;

// What the whole block has in common is kept here, to spare registers.
struct alignas(128) JoinMemory {
  DeviceJoins::Join join;
  Bundle bundle;
  u32 first_group;
  u32 bundle_list;  // which of them the block has taken
  ProbeList list;   // that the tiles sieve
  u64 reciprocal;   // as SlotCounts needs it
  SlotCounts slots;
  SquareWindows windows;
  SquareRows square_rows;
  WarpSums sums;
  u32 shared[Bundle::most_tiles];  // by tile
};

// A block's shared memory, by byte offset.
struct JoinOffsets {
  size_t counter, tables, queue;
  constexpr JoinOffsets(bool by_hit, int table_count, TileLayout layout, int queens)
      : counter(sizeof(JoinMemory)),
        tables(counter + (by_hit ? 0 : divide_up<size_t>(sizeof(PlaneCounter), 128) * 128)),
        queue(tables + table_bytes(table_count, layout) + square_bytes(table_count, queens)) {}
  constexpr size_t end(u32 capacity) const { return queue + sizeof(Probe) * (capacity + Queue::slack); }
};

template <int tables, bool by_hit>
class BundleJoin {
 public:
  __device__ BundleJoin(const JoinLaunch& launch, const DeviceJoins::Join& join, u32 block)
      : launch_(launch),
        memory_(*gpu::dynamic_shared<JoinMemory>()),
        queens_(launch.listing.lists[join.list].rows.queens),
        allows_(shared_at<TableLine>(offsets().tables), launch.layout, queens_),
        queue_{shared_at<Probe>(offsets().queue), launch.queue_capacity} {
    const Bundle bundle = join.tiles.bundles[block % join.tiles.bundle_count];
    const DeviceJoins::List& list = launch.listing.lists[join.list];
    if (threadIdx.x == 0) {
      memory_.join = join;
      memory_.bundle = bundle;
      memory_.first_group = block / join.tiles.bundle_count * launch.slab_groups;
      memory_.list = bundle.shared != 0 ? take_bundle_list() : launch.listing.all;
      memory_.reciprocal = divide_up<u64>(u64{1} << 32, join.tiled_groups);
      memory_.sums = {};
    }
    memory_.windows.fill(list, launch.window);
    memory_.square_rows.fill(list, launch.layout);
    for (u32 tile = threadIdx.x; tile < bundle.tiles; tile += blockDim.x) {
      memory_.shared[tile] = window(join.tiles.heads[bundle.first_tile + tile].shared, launch.window);
    }
    __syncthreads();
  }

  __device__ void run() {
    const u32* const starts = launch_.listing.starts_of(memory_.join.list);
    const u32 groups = launch_.listing.lists[memory_.join.list].groups;
    const u32 end = starts[std::min(memory_.first_group + launch_.slab_groups, groups)];
    const bool copies = memory_.bundle.shared != 0;
    for (u32 next = starts[memory_.first_group]; next < end;) {
      const u32 list_begin = copies ? 0 : next;
      const u32 list_end = copies ? copy_survivors(next, end) : next = end;
      for (u32 tile = 0; tile < memory_.bundle.tiles && list_end > 0;) tile = join_alike(tile, list_begin, list_end);
    }

    if (copies && threadIdx.x == 0) {
      __threadfence();
      atomicExch(&launch_.bundle_lists.taken[memory_.bundle_list], 0);
    }
    add_from_warp(launch_.totals, hits_);
    if (threadIdx.x == 0) atomicAdd(launch_.totals + 1, probes_);
  }

 private:
  __device__ JoinOffsets offsets() const { return {by_hit, tables, launch_.layout, queens_}; }
  template <class Element>
  __device__ static Element* shared_at(size_t offset) {
    return reinterpret_cast<Element*>(gpu::dynamic_shared<char>() + offset);
  }
  __device__ PlaneCounter& counter() const { return *shared_at<PlaneCounter>(offsets().counter); }

  // Those that are taken belong to running blocks, which wait for nothing.
  __device__ ProbeList take_bundle_list() {
    const BundleLists& lists = launch_.bundle_lists;
    u32 number = blockIdx.x % lists.count;
    while (atomicExch(&lists.taken[number], 1) != 0) number = (number + 1) % lists.count;
    __threadfence();
    memory_.bundle_list = number;
    const u64 first = u64{number} * lists.capacity;
    return {lists.probes + first, lists.users + first, lists.capacity / 32};
  }

  // Moves `next` past the probes that it has dealt with, and returns the length of the copy.
  __device__ u32 copy_survivors(u32& next, u32 end) {
    const ProbeList& all = launch_.listing.all;
    const ProbeList copy = memory_.list;
    Sieve<4> sieve(next, end, memory_.bundle.shared);
    u32 length = 0;
    while (!sieve.finished() && length + queue_.capacity <= launch_.bundle_lists.capacity) {
      const u32 queued = sieve.fill(all, queue_, memory_.sums);
      for (u32 first = marked_probes * warp(); first < queued; first += marked_probes * warps()) {
        Probe probes[marked_words];
#pragma unroll
        for (u32 i = 0; i < marked_words; ++i) {
          probes[i] = all.probes[sieve.place(queue_, std::min(first + 32 * i + lane(), queued - 1))];
        }
#pragma unroll
        for (u32 i = 0; i < marked_words; ++i) copy.probes[length + first + 32 * i + lane()] = probes[i];
        mark_users(copy, length + first, probes, memory_.windows, queens_);
      }
      length += queued;
      next = sieve.finished() ? end : sieve.place(queue_, queued - 1) + 1;
      __syncthreads();
    }
    return length;
  }

  // Joins the tiles from `first` on that share the same diagonals, and so one sieve. Returns the next tile.
  __device__ u32 join_alike(u32 first, u32 begin, u32 end) {
    const u32 shared = memory_.shared[first];
    u32 last = first;
    while (last + 1 < memory_.bundle.tiles && memory_.shared[last + 1] == shared) ++last;
    bool holds_tile = false;
    for (Sieve<2> sieve(begin, end, shared & ~memory_.bundle.shared); !sieve.finished();) {
      const u32 queued = sieve.fill(memory_.list, queue_, memory_.sums);
      if (queued == 0) break;
      fetch_probes(queued);
      for (u32 tile = first; tile <= last; ++tile) {
        if (!holds_tile) load_tile(memory_.bundle.first_tile + tile);
        __syncthreads();
        if (!holds_tile) allows_.fill_tables(memory_.windows, shared);
        if (!by_hit && tile == first) counter().arrange(queue_.entries, queued, memory_.first_group);
        if (!by_hit || tables > 0) __syncthreads();
        count(queued);
      }
      holds_tile = first == last;
    }
    return last + 1;
  }

  // Replaces the places on the queue by their probes, and fills the slack behind them with a real one.
  __device__ void fetch_probes(u32 queued) {
    const ProbeList list = memory_.list;
    constexpr u32 at_once = 4;
    for (u32 first = threadIdx.x; first < queued; first += at_once * blockDim.x) {
      Probe probes[at_once] = {};
#pragma unroll
      for (u32 i = 0; i < at_once; ++i) {
        if (first + i * blockDim.x < queued) probes[i] = list.probes[Sieve<2>::place(queue_, first + i * blockDim.x)];
      }
#pragma unroll
      for (u32 i = 0; i < at_once; ++i) {
        if (first + i * blockDim.x < queued) queue_.entries[first + i * blockDim.x] = probes[i];
      }
      if (first == 0) {
        for (u32 i = 0; i < Queue::slack; ++i) queue_.entries[queued + i] = probes[0];
      }
    }
  }

  __device__ void prefetch_tile(u32 tile) const {
    constexpr u32 line = 128;
    const DeviceTiles& tiles = memory_.join.tiles;
    const u32 rows = launch_.layout.rows();
    if (threadIdx.x * line < sizeof(TileRow) * rows)
      gpu::prefetch(reinterpret_cast<const char*>(tiles.rows + u64{tile} * rows) + threadIdx.x * line);
    if (threadIdx.x * line < sizeof(TileHead))
      gpu::prefetch(reinterpret_cast<const char*>(tiles.heads + tile) + threadIdx.x * line);
  }

  __device__ void load_tile(u32 tile) {
    const DeviceTiles& tiles = memory_.join.tiles;
    prefetch_tile(std::min(tile + 1, memory_.bundle.first_tile + memory_.bundle.tiles - 1));
    allows_.fill_squares(tiles.rows + u64{tile} * launch_.layout.rows(), memory_.square_rows);
    memory_.slots.fill(tiles.heads[tile], memory_.join, memory_.reciprocal, memory_.first_group);
  }

  // Ends with a barrier.
  __device__ void count(u32 queued) {
    const Meeting<tables> meeting{allows_, memory_.slots, queue_.entries, queued, memory_.first_group, launch_.planes};
    probes_ += queued;
    if constexpr (by_hit) {
      hits_ += count_by_hit(meeting);
      __syncthreads();
    } else {
      hits_ += counter().count(meeting);
    }
  }

  const JoinLaunch& launch_;
  JoinMemory& memory_;
  int queens_;
  Tables<tables> allows_;
  Queue queue_;
  u64 hits_ = 0;
  u32 probes_ = 0;  // the whole block's
};

template <int tables, bool by_hit>
__global__ void __launch_bounds__(gpu::warp_size* most_join_warps, 2)
    join_tiles(const __grid_constant__ JoinLaunch launch) {
  const u32 block = launch.first_block + blockIdx.x;
  const u32 number = last_at_most(launch.first_blocks, launch.join_count, block);
  BundleJoin<tables, by_hit>(launch, launch.joins[number], block - launch.first_blocks[number]).run();
}

}  // namespace queens::split
