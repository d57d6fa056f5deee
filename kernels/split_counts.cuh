// How the hits of a queue of probes in one tile reach the planes.
//
// Where hits are common, a team adds up one group's in four bit planes, a 4-bit counter for each slot. The counters of
// 64 groups are transposed through shared memory, and each slot adds its 64 bytes to a plane of bytes, four to an
// atomic. That moves a quarter of what whole counts would. The atomic returns the old bytes, so carries are exact.
#pragma once

#include "kernels/split_sieve.cuh"
#include "kernels/split_tables.cuh"

namespace queens::split {

// A count is the sum of its word and its byte, modulo 2^32.
struct Planes {
  u32* words;
  u8* bytes;
};

// The most probing groups that a block takes when it counts by planes, and how many of them it transposes at a time.
inline constexpr u32 most_slab_groups = 256;
inline constexpr u32 staged_groups = 64;
inline constexpr u32 tile_words = tile_bits / 32;

// Where a tile's slots are counted.
struct SlotCounts {
  Words<4> first[tile_bits / 4];  // for the block's first group
  u32 wanted[tile_words];         // a bit for each slot

  __device__ u32 of(u32 slot) const { return reinterpret_cast<const u32*>(first)[slot]; }
  __device__ u64 wanted_by_member() const { return reinterpret_cast<const u64*>(wanted)[member()]; }

  // Every thread of the block must call it. `reciprocal` is 2^32 over the join's tiled groups, rounded up.
  __device__ void fill(const TileHead& head, const DeviceJoins::Join& join, u64 reciprocal, u32 first_group) {
#pragma unroll 2
    for (u32 slot = threadIdx.x; slot < tile_bits; slot += blockDim.x) {
      const u32 group = head.group[slot];
      const auto list = static_cast<u32>(group * reciprocal >> 32);
      const u32 start = join.first_counts[list];
      reinterpret_cast<u32*>(first)[slot] = start + (group - list * join.tiled_groups) * join.pitch + first_group;
      const u32 bits = __ballot_sync(gpu::whole_warp, start != DeviceJoins::unwanted);
      if (lane() == 0) wanted[slot / 32] = bits;
    }
  }
};

// A tile and its probes, as a block holds them.
template <int tables>
struct Meeting {
  const Tables<tables>& allows;
  const SlotCounts& slots;
  const Probe* probes;  // scan_width more may be read
  u32 count;
  u32 first_group;
  Planes planes;

  // What the probes from `at` on fit of this lane's slots. Those from `end` on fit nothing.
  __device__ void look_up(u32 at, u32 end, u64 (&fits)[scan_width]) const {
#pragma unroll
    for (u32 i = 0; i < scan_width; ++i) {
      const auto real = static_cast<u32>(static_cast<int>(at + i - end) >> 31);
      fits[i] = u64{real} << 32 | real;
    }
    allows.narrow(probes + std::min(at, count), fits);
  }

  // Adds `times` for each of this lane's slots in `hits`, and returns the sum.
  __device__ u32 add_singly(u64 hits, u32 group, u32 times) const {
    u32 sum = 0;
    for (; hits != 0; sum += times) {
      const int slot = highest_index(hits);
      hits ^= u64{1} << slot;
      atomicAdd(&planes.words[slots.of(64 * member() + slot) + group], times);
    }
    return sum;
  }
};

// Returns this thread's hits.
template <int tables>
__device__ u32 count_by_hit(const Meeting<tables>& meeting) {
  const u64 wanted = meeting.slots.wanted_by_member();
  u32 hits = 0;
  for (u32 at = scan_width * team(); at < meeting.count; at += scan_width * teams()) {
    u64 fits[scan_width];
    meeting.look_up(at, meeting.count, fits);
    if (((fits[0] | fits[1] | fits[2] | fits[3]) & wanted) == 0) continue;
    // A lane's hits are few, and lie with any of its probes. So one loop takes them all, and the lanes stay together.
    for (u64 rest = (fits[0] | fits[1] | fits[2] | fits[3]) & wanted; rest != 0;) {
      const int slot = highest_index(rest);
      const u64 bit = u64{1} << slot;
      rest ^= bit;
      const u32 first = meeting.slots.of(64 * member() + slot) - meeting.first_group;
#pragma unroll
      for (u32 i = 0; i < scan_width; ++i) {
        if ((fits[i] & bit) == 0) continue;
        atomicAdd(&meeting.planes.words[first + group_of(meeting.probes[at + i])], 1);
        ++hits;
      }
    }
  }
  return hits;
}

// For each of a lane's 64 slots, its hits so far in binary.
struct BitCounters {
  u64 planes[4] = {};

  // Returns the slots that reached sixteen.
  __device__ u64 add(const u64 (&fits)[scan_width]) {
    const u64 twos = add_two(planes[0], fits[0], fits[1]);
    const u64 fours = add_two(planes[1], twos, add_two(planes[0], fits[2], fits[3]));
    return add_two(planes[3], add_two(planes[2], fours, 0), 0);
  }

  // Adds the counters of the lane at this distance, and likewise returns the slots that reached sixteen.
  __device__ u64 add_from_lane(u32 distance) {
    u64 carry = 0;
#pragma unroll
    for (u64& plane : planes) carry = add_two(plane, __shfl_xor_sync(gpu::whole_warp, plane, distance), carry);
    return carry;
  }

  // Returns the carry.
  __device__ static u64 add_two(u64& sum, u64 a, u64 b) {
    const u64 carry = (sum & a) | (sum & b) | (a & b);
    sum ^= a ^ b;
    return carry;
  }
};

// In shared memory. Every thread of the block must make the same calls.
class PlaneCounter {
 public:
  // Finds each group's probes in the queue, and sorts each 32 groups by length, so that a warp's teams have about the
  // same to do. The block must pass a barrier before it counts.
  __device__ void arrange(const Probe* probes, u32 count, u32 first_group) {
    const u32 last = group_of(probes[count - 1]) - first_group;
    for (u32 set = (group_of(probes[0]) - first_group) / 32 + warp(); set <= last / 32; set += warps()) {
      const auto probes_before = [&](u32 group) {
        u32 before = 0;
        for (u32 step = 1U << highest_index(count); step > 0; step /= 2) {
          if (before + step <= count && group_of(probes[before + step - 1]) < first_group + group) before += step;
        }
        return before;
      };
      const u32 end = probes_before(32 * set + lane() + 1);
      const u32 set_start = probes_before(32 * set);
      const u32 previous = __shfl_up_sync(gpu::whole_warp, end, 1);
      const u32 start = lane() == 0 ? set_start : previous;
      order_[32 * set + lane()] = sort_in_warp(Span{start, end - start, lane()}.packed());
      const u32 occupied = __ballot_sync(gpu::whole_warp, end > start);
      const u32 long_groups = count_bits(__ballot_sync(gpu::whole_warp, end - start >= long_group));
      if (lane() == 0) sets_[set] = {occupied, divide_up(long_groups, warp_teams) * warp_teams};
    }
  }

  // Returns this thread's hits. It ends with a barrier.
  template <int tables>
  __device__ u32 count(const Meeting<tables>& meeting) {
    const u32 last_set = (group_of(meeting.probes[meeting.count - 1]) - meeting.first_group) / 32;
    u32 hits = 0;
    for (u32 set = (group_of(meeting.probes[0]) - meeting.first_group) / 32; set <= last_set;
         set += staged_groups / 32) {
      const u32 groups = set < last_set ? staged_groups : 32;
      const u32 first_tasks = sets_[set].tasks();
      const u32 tasks = first_tasks + (set < last_set ? sets_[set + 1].tasks() : 0);
      // The second set is taken from its other end, which evens out the warps.
      for (u32 task = warp(); task < tasks; task += warps()) {
        hits += stage(meeting, 32 * set, task < first_tasks ? 0 : 1, task < first_tasks ? task : tasks - 1 - task);
      }
      __syncthreads();
      for (u32 task = threadIdx.x; task < groups / 4 * tile_words; task += blockDim.x) {
        const u32 quad = task & (groups / 4 - 1);
        const u32 word = set < last_set ? task / (staged_groups / 4) : task / (32 / 4);
        if ((sets_[set + quad / 8].occupied >> 4 * (quad % 8) & 15) != 0)
          add_staged(meeting.slots, meeting.planes, 32 * set, quad, word);
      }
      __syncthreads();
    }
    return hits;
  }

 private:
  // A group's probes in the queue. Packed, they compare by length.
  struct Span {
    u32 start, length, group;  // the group is within its 32
    __device__ u32 packed() const { return length << 18 | start << 5 | group; }
    __device__ static Span from(u32 packed) { return {packed >> 5 & 0x1fff, packed >> 18, packed % 32}; }
  };

  // Of 32 groups. A warp's task is one of the first `whole` in their order, or else four of them, one to a team.
  struct Set {
    u32 occupied;  // a bit for each group that has probes
    u32 whole;
    __device__ u32 tasks() const { return whole + (32 - whole) / warp_teams; }
  };
  static constexpr u32 long_group = 48;

  // A bitonic sort, greatest first.
  __device__ static u32 sort_in_warp(u32 value) {
#pragma unroll
    for (u32 size = 2; size <= gpu::warp_size; size *= 2) {
#pragma unroll
      for (u32 step = size / 2; step > 0; step /= 2) {
        const u32 other = __shfl_xor_sync(gpu::whole_warp, value, step == size / 2 ? size - 1 : step);
        value = (lane() & step) == 0 ? std::max(value, other) : std::min(value, other);
      }
    }
    return value;
  }

  // A warp's task in the first or second set of the groups from `base` on.
  template <int tables>
  __device__ u32 stage(const Meeting<tables>& meeting, u32 base, u32 set, u32 task) {
    const u32 whole = sets_[base / 32 + set].whole;
    const bool together = task < whole;
    const u32 own_team = team() % warp_teams;
    const u32* const spans = order_ + base + 32 * set + (together ? task : whole + warp_teams * (task - whole));
    const Span own = Span::from(spans[together ? 0 : own_team]);
    const u32 group = 32 * set + own.group;
    const u64 wanted = meeting.slots.wanted_by_member();
    BitCounters counters;
    u32 hits = 0;
    const u32 begin = own.start + (together ? scan_width * own_team : 0);
    const u32 end = begin + Span::from(spans[0]).length;
#pragma unroll 1
    for (u32 at = begin; at < end; at += together ? scan_width * warp_teams : scan_width) {
      u64 fits[scan_width];
      meeting.look_up(at, own.start + own.length, fits);
      if (const u64 sixteens = counters.add(fits); sixteens != 0)
        hits += meeting.add_singly(sixteens & wanted, base + group, 16);
    }
    if (together) {
      // Each sum is made by two teams, of which the first speaks for both.
#pragma unroll
      for (u32 apart = 1; apart < warp_teams; apart *= 2) {
        const u64 sixteens = counters.add_from_lane(apart * team_lanes);
        if (own_team % (2 * apart) == 0) hits += meeting.add_singly(sixteens & wanted, base + group, 16);
      }
      if (own_team != 0) return hits;
    }
#pragma unroll
    for (u32 half = 0; half < 2; ++half) {
      Words<4> word;
#pragma unroll
      for (u32 plane = 0; plane < 4; ++plane) {
        word.at[plane] = static_cast<u32>((counters.planes[plane] & wanted) >> 32 * half);
        hits += count_bits(word.at[plane]) << plane;
      }
      staged_[group % 4][group / 4][team_lanes * half + member()] = word;
    }
    return hits;
  }

  template <u32 shift>
  __device__ static void swap_bits(u32& low, u32& high, u32 mask) {
    const u32 new_low = (low & mask) | (high << shift & ~mask);
    high = (low >> shift & mask) | (high & ~mask);
    low = new_low;
  }

  // A thread adds the counters of 32 slots and four groups.
  __device__ void add_staged(const SlotCounts& slots, Planes planes, u32 base, u32 quad, u32 word) const {
    // Nibble m of nibbles[group].at[j] is the count of slot 4m + j.
    Words<4> nibbles[4];
#pragma unroll
    for (u32 group = 0; group < 4; ++group) {
      u32(&bits)[4] = (nibbles[group] = staged_[group][quad][word]).at;
      swap_bits<1>(bits[0], bits[1], 0x55555555);
      swap_bits<1>(bits[2], bits[3], 0x55555555);
      swap_bits<2>(bits[0], bits[2], 0x33333333);
      swap_bits<2>(bits[1], bits[3], 0x33333333);
    }
    const Words<4>* const firsts = slots.first + 8 * (word % team_lanes * 2 + word / team_lanes);
    planes = {planes.words + base + 4 * quad, planes.bytes + base + 4 * quad};
#pragma unroll
    for (u32 half = 0; half < 2; ++half) {
      u32 added[4][4];  // by slot, with a byte for each group
#pragma unroll
      for (u32 j = 0; j < 4; ++j) {
        const u32 pairs = half == 0 ? 0x5140 : 0x7362;
        const u32 first_two = __byte_perm(nibbles[0].at[j], nibbles[1].at[j], pairs);
        const u32 last_two = __byte_perm(nibbles[2].at[j], nibbles[3].at[j], pairs);
#pragma unroll
        for (u32 byte = 0; byte < 2; ++byte) {
          const u32 both = __byte_perm(first_two, last_two, byte == 0 ? 0x5410 : 0x7632);
          added[2 * byte][j] = both & 0x0f0f0f0f;
          added[2 * byte + 1][j] = both >> 4 & 0x0f0f0f0f;
        }
      }
      add_bytes(planes, firsts + 4 * half, added);
    }
  }

  // All the atomics start before the first result is needed.
  __device__ static void add_bytes(Planes planes, const Words<4>* firsts, const u32 (&added)[4][4]) {
    u32 old[4][4];
#pragma unroll
    for (u32 four = 0; four < 4; ++four) {
      const Words<4> first = firsts[four];
#pragma unroll
      for (u32 j = 0; j < 4; ++j)
        old[four][j] = gpu::add_unless_zero(reinterpret_cast<u32*>(planes.bytes + first.at[j]), added[four][j]);
    }
#pragma unroll
    for (u32 four = 0; four < 4; ++four) {
#pragma unroll
      for (u32 j = 0; j < 4; ++j) {
        // Less than 128 is added, so a byte has carried just if it has lost its top bit.
        const u32 carries = old[four][j] & ~(old[four][j] + added[four][j]) & 0x80808080;
        if (carries != 0) make_up(planes.words + firsts[four].at[j], carries);
      }
    }
  }

  // A byte that carries loses 256, and the next gains 1.
  __device__ static void make_up(u32* words, u32 carries) {
#pragma unroll 1
    do {
      const int byte = highest_index(carries) / 8;
      carries ^= 0x80U << 8 * byte;
      atomicAdd(words + byte, 256);
      if (byte < 3) atomicAdd(words + byte + 1, ~0U);
    } while (carries != 0);
  }

  // By group modulo 4, by the rest of it, and by word; padded against bank conflicts. Each has the four planes.
  Words<4> staged_[4][staged_groups / 4][tile_words + 1];
  u32 order_[most_slab_groups];  // packed spans
  Set sets_[most_slab_groups / 32];
};

}  // namespace queens::split
