// Each row needs a column to itself, and a diagonal of each direction. Without this, five rows confined to four columns
// would be refuted afresh under every other choice.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "queens/solve.hpp"

namespace queens::solving {

// A set of rows, of columns, or of the diagonals of one direction.
struct Lines {
  static constexpr int words = 2 * longest_restricted_side / 64;
  std::array<u64, words> word{};

  bool has(int bit) const { return (word[bit / 64] >> bit % 64 & 1) != 0; }
  void set(int bit) { word[bit / 64] |= u64{1} << bit % 64; }
  void clear(int bit) { word[bit / 64] &= ~(u64{1} << bit % 64); }
  bool any() const { return *this != Lines(); }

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
  Lines shifted_up(int by) const {
    Lines result;
    for (int at = by / 64; at < words; ++at) {
      const int from = at - by / 64;
      result.word[at] = word[from] << by % 64 | (from > 0 && by % 64 > 0 ? word[from - 1] >> (64 - by % 64) : 0);
    }
    return result;
  }

  Lines operator~() const {
    Lines result;
    for (int at = 0; at < words; ++at) result.word[at] = ~word[at];
    return result;
  }
  friend Lines operator&(Lines one, const Lines& other) {
    for (int at = 0; at < words; ++at) one.word[at] &= other.word[at];
    return one;
  }
  friend Lines operator|(Lines one, const Lines& other) {
    for (int at = 0; at < words; ++at) one.word[at] |= other.word[at];
    return one;
  }
  friend bool operator==(const Lines& one, const Lines& other) {
    u64 differences = 0;
    for (int at = 0; at < words; ++at) differences |= one.word[at] ^ other.word[at];
    return differences == 0;
  }
};

using Rows = std::array<Lines, longest_restricted_side>;  // each row's columns

// Closes the squares of `rows` that are in no matching. False if those rows cannot all be filled.
bool narrow_by_matching(Rows& open, Lines rows);

}  // namespace queens::solving
