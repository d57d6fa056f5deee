// The state of the `squares` engine, in plain words that either backend can hold. docs/domination.md has the method.
//
// A candidate is a kind of piece on a square. A node stands for every placement that has its `taken` candidates and
// draws the rest from its `alive` ones. Every rule is a table here, so the search itself knows none of them.
#pragma once

#include <array>

#include "common/bits.hpp"
#include "queens/board.hpp"

namespace queens::squares {

inline constexpr int max_kinds = 7;
inline constexpr int max_words = max_side * max_side / 64;
inline constexpr int max_gain = 4 * max_side + 5;  // an amazon's; it must fit a byte
inline constexpr int max_node_words = max_kinds + max_words + 2 * max_kinds * max_words;
inline constexpr int direction_count = 16;  // four of a rook, four of a bishop, eight of a knight
inline constexpr u16 off_board = 0xffff;

constexpr bool has_bit(const u64* set, int index) { return (set[index >> 6] >> (index & 63) & 1) != 0; }
constexpr void set_bit(u64* set, int index) { set[index >> 6] |= u64{1} << (index & 63); }
constexpr void clear_bit(u64* set, int index) { set[index >> 6] &= ~(u64{1} << (index & 63)); }

QUEENS_SHARED int count_set(const u64* set, int words) {
  int count = 0;
  for (int word = 0; word < words; ++word) count += count_bits(set[word]);
  return count;
}

// Visits the members in words `first` to `last` - 1, in rising order.
template <class Visit>
QUEENS_SHARED void for_each_bit(const u64* set, int first, int last, Visit visit) {
  for (int word = first; word < last; ++word) {
    for (u64 rest = set[word]; rest != 0; rest &= rest - 1) visit(64 * word + lowest_index(rest));
  }
}

struct Kind {
  u16 directions = 0;  // a bit for each in which it attacks
  u16 sliding = 0;     // those in which it goes on past the first square
};

// Squares are numbered in reading order. Candidate 64 * words * kind + square is that kind on that square.
struct Rules {
  int area = 0;
  int words = 0;  // in a set of squares
  int kinds = 0;
  std::array<Kind, max_kinds> kind{};
  bool total = false;
  bool most = false;
  bool blocking = false;   // whether a piece in the way can change a score
  bool connected = false;  // the host checks that, one placement at a time
  bool by_square = false;  // whether to look for a scarce square to branch on

  // A set of squares per candidate: all that it may cover, or with `most` all that it is sure to. After the
  // last comes the set of the targets.
  const u64* covers = nullptr;
  const u64* coverers = nullptr;   // the transpose: a set of candidates per square
  const u64* conflicts = nullptr;  // per candidate, those that a rule bars along with it; null if no rule does
  const u16* next = nullptr;       // [square][direction]

  constexpr int candidate_words() const { return kinds * words; }
  constexpr int candidates() const { return 64 * candidate_words(); }
  constexpr int candidate(int of_kind, int square) const { return 64 * words * of_kind + square; }
  constexpr const u64* targets() const { return covers + candidates() * words; }
  constexpr int node_words() const { return kinds + words + 2 * candidate_words(); }
  // Few kinds make this quicker than a division.
  constexpr int kind_of(int of_candidate) const {
    int found = 0;
    for (int later = 1; later < kinds; ++later) found += of_candidate >= candidate(later, 0) ? 1 : 0;
    return found;
  }
  constexpr int square_of(int of_candidate) const { return of_candidate - candidate(kind_of(of_candidate), 0); }
};

// A view of Rules::node_words() words.
struct Node {
  u64* left;   // per kind, the pieces still to place
  u64* open;   // squares that the taken pieces do not cover; `settle` accounts for blocking
  u64* alive;  // candidates
  u64* taken;

  constexpr Node(const Rules& rules, u64* words)
      : left(words), open(left + rules.kinds), alive(open + rules.words), taken(alive + rules.candidate_words()) {}
};

constexpr int pieces_left(const Rules& rules, Node node) {
  u64 sum = 0;
  for (int kind = 0; kind < rules.kinds; ++kind) sum += node.left[kind];
  return static_cast<int>(sum);
}

// Lower is better: the open squares, or with `most` the others.
QUEENS_SHARED int score(const Rules& rules, Node node) {
  const int open = count_set(node.open, rules.words);
  return rules.most ? rules.area - open : open;
}

}  // namespace queens::squares
