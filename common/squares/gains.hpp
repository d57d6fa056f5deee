// A candidate's gain is the number of open squares that it covers. Finding gains is nearly all of the work, so each
// backend has its own way, behind the four calls of this class. This is the GPU's: a population count whenever asked.
#pragma once

#include "common/squares/node.hpp"

namespace queens::squares {

class CountedGains {
 public:
  QUEENS_SHARED explicit CountedGains(const Rules& rules) : covers_(rules.covers), words_(rules.words) {}

  // Called whenever the node's open squares have changed.
  QUEENS_SHARED void update(Node node) {
    // Loops of a fixed length unroll, which keeps the open squares in registers.
    for (int word = 0; word < max_words; ++word) open_[word] = word < words_ ? node.open[word] : 0;
  }

  QUEENS_SHARED int of(int candidate) const {
    const u64* const covers = covers_ + candidate * words_;
    int gain = 0;
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int word = 0; word < max_words; ++word) {
      if (word == words_) break;
      gain += count_bits(covers[word] & open_[word]);
    }
    return gain;
  }

  // Among the kind's alive candidates; 0 if there are none.
  QUEENS_SHARED int highest(Node node, int kind) const {
    int top = 0;
    for_each_bit(node.alive, kind * words_, (kind + 1) * words_, [&](int candidate) {
      const int gain = of(candidate);
      top = gain > top ? gain : top;
    });
    return top;
  }

  // Drops the kind's candidates whose gains are not from `least` to `greatest`, which both lie from 0 to max_gain.
  QUEENS_SHARED void keep(Node node, int kind, int least, int greatest) const {
    for_each_bit(node.alive, kind * words_, (kind + 1) * words_, [&](int candidate) {
      const int gain = of(candidate);
      if (gain < least || gain > greatest) clear_bit(node.alive, candidate);
    });
  }

 private:
  const u64* covers_;
  int words_;
  std::array<u64, max_words> open_{};
};

}  // namespace queens::squares
