// A set of up to 64 x `words` lines, for boards past a machine word.
#pragma once

#include <array>

#include "common/bits.hpp"

namespace queens::solving {

template <int words>
struct Bits {
  std::array<u64, words> word{};

  bool has(int bit) const { return (word[bit / 64] >> bit % 64 & 1) != 0; }
  void set(int bit) { word[bit / 64] |= u64{1} << bit % 64; }
  void clear(int bit) { word[bit / 64] &= ~(u64{1} << bit % 64); }
  bool any() const { return *this != Bits(); }

  int count() const {
    int total = 0;
    for (const u64 each : word) total += count_bits(each);
    return total;
  }
  // There must be one.
  int first() const {
    int at = 0;
    while (word[at] == 0) ++at;
    return 64 * at + lowest_index(word[at]);
  }
  void for_each(auto visit) const {
    for (int at = 0; at < words; ++at) {
      for (u64 rest = word[at]; rest != 0; rest &= rest - 1) visit(64 * at + lowest_index(rest));
    }
  }
  Bits shifted_up(int by) const {
    Bits result;
    for (int at = by / 64; at < words; ++at) {
      const int from = at - by / 64;
      result.word[at] = word[from] << by % 64 | (from > 0 && by % 64 > 0 ? word[from - 1] >> (64 - by % 64) : 0);
    }
    return result;
  }

  Bits operator~() const {
    Bits result;
    for (int at = 0; at < words; ++at) result.word[at] = ~word[at];
    return result;
  }
  friend Bits operator&(Bits one, const Bits& other) {
    for (int at = 0; at < words; ++at) one.word[at] &= other.word[at];
    return one;
  }
  friend Bits operator|(Bits one, const Bits& other) {
    for (int at = 0; at < words; ++at) one.word[at] |= other.word[at];
    return one;
  }
  friend bool operator==(const Bits& one, const Bits& other) {
    u64 differences = 0;
    for (int at = 0; at < words; ++at) differences |= one.word[at] ^ other.word[at];
    return differences == 0;
  }
};

}  // namespace queens::solving
