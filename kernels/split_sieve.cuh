// A block's sieve: it finds the probes of a list that avoid some diagonals, in order, a queueful at a time.
#pragma once

#include "kernels/split_probes.cuh"

namespace queens::split {

inline constexpr int most_join_warps = 8;

// In shared memory. Each queue must have `slack` more entries than its capacity.
struct Queue {
  Probe* entries;
  u32 capacity;
  static constexpr u32 slack = 4;
};

// In shared memory, and zero to start with. Two sets take turns, so that one barrier for each is enough.
struct WarpSums {
  Words<4> sets[2][most_join_warps / 4];
};

// Every thread of the block must make the same calls. A thread takes `words` words of each diagonal at a time.
template <int words>
class Sieve {
 public:
  __device__ Sieve(u32 begin, u32 end, u32 diagonals)
      : begin_(begin), end_(end), diagonals_(diagonals), next_(begin - begin % per_thread) {}

  __device__ bool finished() const { return next_ >= end_ && waiting_ == 0; }

  // Puts survivors' places in the list on the queue, and returns how many. It is full unless they are the last. The
  // block must have finished with the queue's old contents.
  __device__ u32 fill(const ProbeList& list, Queue queue, WarpSums& sums) {
    for (u32 turn = 0;; turn ^= 1) {
#pragma unroll
      for (int word = 0; word < words; ++word) {
        for (u32& left = passing_.at[word]; left != 0 && at_ < queue.capacity; left &= left - 1) {
          *reinterpret_cast<u32*>(&queue.entries[at_++]) = own_ + 32 * word + lowest_index(left);
        }
      }
      if (waiting_ >= queue.capacity || next_ >= end_) break;
      sieve_stretch(list, sums.sets[turn]);
    }
    const u32 queued = waiting_ < queue.capacity ? waiting_ : queue.capacity;
    waiting_ -= queued;
    at_ -= queued;
    __syncthreads();
    return queued;
  }

  __device__ static u32 place(Queue queue, u32 entry) { return *reinterpret_cast<const u32*>(&queue.entries[entry]); }

 private:
  static constexpr u32 per_thread = 32 * words;

  __device__ void find_passing(const ProbeList list) {
    Words<words> blocked{};
    // Four loads are under way at once. The last diagonal may be read more than once.
    for (u32 rest = diagonals_; rest != 0;) {
      const u32 last = lowest_bit(rest);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const u32 diagonal = highest_index(rest | last);
        rest &= ~(1U << diagonal);
        const auto used = *reinterpret_cast<const Words<words>*>(list.users + (list.words * diagonal + own_ / 32));
#pragma unroll
        for (int word = 0; word < words; ++word) blocked.at[word] |= used.at[word];
      }
    }
#pragma unroll
    for (int word = 0; word < words; ++word) passing_.at[word] = ~blocked.at[word];
    if (own_ >= begin_ && own_ + per_thread <= end_) return;
#pragma unroll
    for (int word = 0; word < words; ++word) {
      const auto below = [&](u32 limit) {
        return low_bits(std::clamp(static_cast<int>(limit - own_) - 32 * word, 0, 32));
      };
      passing_.at[word] &= below(end_) & ~below(begin_);
    }
  }

  __device__ void sieve_stretch(const ProbeList& list, Words<4> (&sums)[most_join_warps / 4]) {
    own_ = next_ + per_thread * threadIdx.x;
    next_ += per_thread * blockDim.x;
    if (own_ < end_) find_passing(list);
    u32 found = 0;
#pragma unroll
    for (const u32 word : passing_.at) found += count_bits(word);
    const u32 through = sum_through_lane(found);
    if (lane() == gpu::warp_size - 1) sums[warp() / 4].at[warp() % 4] = through;
    __syncthreads();
    at_ = waiting_ + through - found;
#pragma unroll
    for (u32 four = 0; four < most_join_warps / 4; ++four) {
      const Words<4> some = sums[four];
#pragma unroll
      for (u32 i = 0; i < 4; ++i) {
        at_ += 4 * four + i < warp() ? some.at[i] : 0;
        waiting_ += some.at[i];
      }
    }
  }

  u32 begin_;
  u32 end_;
  u32 diagonals_;
  u32 next_;
  u32 waiting_ = 0;  // the block's survivors, on the queue or still in `passing_`
  u32 own_ = 0;      // the place of this thread's first probe
  u32 at_ = 0;       // where its next survivor goes
  Words<words> passing_{};
};

}  // namespace queens::split
