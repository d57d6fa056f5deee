// Putting a piece down, and what the pieces then cover.
#pragma once

#include "common/squares/node.hpp"

namespace queens::squares {

// Adds to `covered` what a piece attacks. It goes past the first square only in the directions of `far`.
QUEENS_SHARED void add_attacks(const Rules& rules, int kind, int square, u32 far, const u64* occupied, u64* covered) {
  far &= rules.kind[kind].sliding;
  for (u32 rest = rules.kind[kind].directions; rest != 0; rest &= rest - 1) {
    const int direction = lowest_index(rest);
    for (int at = square; (at = rules.next[direction_count * at + direction]) != off_board && at != square;) {
      set_bit(covered, at);
      if ((far >> direction & 1) == 0 || has_bit(occupied, at)) break;
    }
  }
}

// Makes `child` the placements of `parent` that include the candidate. The two may be the same node.
QUEENS_SHARED void take(const Rules& rules, Node parent, int candidate, Node child) {
  const int words = rules.words;
  const int candidate_words = rules.candidate_words();
  const int kind = rules.kind_of(candidate);
  const int square = candidate - rules.candidate(kind, 0);
  const u64* const covers = rules.covers + candidate * words;
  for (int word = 0; word < words; ++word) child.open[word] = parent.open[word] & ~covers[word];
  for (int other = 0; other < rules.kinds; ++other) {
    const u64 left = parent.left[other] - (other == kind ? 1 : 0);
    child.left[other] = left;
    for (int word = 0; word < words; ++word) {
      const int at = other * words + word;
      const u64 here = word == square >> 6 ? u64{1} << (square & 63) : 0;
      child.alive[at] = left == 0 ? 0 : parent.alive[at] & ~here;
      child.taken[at] = parent.taken[at] | (other == kind ? here : 0);
    }
  }
  if (rules.conflicts == nullptr) return;
  const u64* const conflicts = rules.conflicts + candidate * candidate_words;
  for (int word = 0; word < candidate_words; ++word) child.alive[word] &= ~conflicts[word];
}

// Child `index` of a node takes order[index], and none of the candidates before it.
QUEENS_SHARED void make_child(const Rules& rules, Node parent, const u16* order, int index, Node child) {
  take(rules, parent, order[index], child);
  for (int earlier = 0; earlier < index; ++earlier) clear_bit(child.alive, order[earlier]);
}

// Recomputes the open squares with the taken pieces in each other's way, and says whether they changed. With `most`, a
// line counts past its first square only if no piece still to come could cut it short.
QUEENS_SHARED bool settle(const Rules& rules, Node node) {
  const int words = rules.words;
  u32 far = ~u32{0};
  std::array<u64, max_words> occupied;
  std::array<u64, max_words> covered;
  for (int word = 0; word < words; ++word) {
    u64 pieces = 0;
    for (int kind = 0; kind < rules.kinds; ++kind) pieces |= node.taken[kind * words + word];
    occupied[word] = pieces;
    covered[word] = rules.total ? 0 : pieces;
  }
  for (int kind = 0; rules.most && kind < rules.kinds; ++kind) {
    if (node.left[kind] != 0) far &= rules.kind[kind].sliding;
  }
  for (int kind = 0; kind < rules.kinds; ++kind) {
    for_each_bit(node.taken + kind * words, 0, words,
                 [&](int square) { add_attacks(rules, kind, square, far, occupied.data(), covered.data()); });
  }
  u64 changed = 0;
  for (int word = 0; word < words; ++word) {
    const u64 open = ~covered[word] & rules.targets()[word];
    changed |= open ^ node.open[word];
    node.open[word] = open;
  }
  return changed != 0;
}

}  // namespace queens::squares
