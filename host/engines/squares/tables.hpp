// A problem compiled into the tables that the search runs on.
#pragma once

#include <hwy/aligned_allocator.h>

#include <vector>

#include "common/squares/node.hpp"
#include "common/symmetry.hpp"
#include "queens/dominate.hpp"

namespace queens::squares {

// The storage of a Node.
using NodeWords = std::vector<u64>;

inline constexpr int half_word = 32;
inline constexpr int widest_vector = 64;  // bytes

struct Tables {
  // The problem is taken to have exactly its `pieces`, and to be valid.
  explicit Tables(const DominateProblem& posed);
  Tables(const Tables&) = delete;  // `rules` points into the vectors
  Tables& operator=(const Tables&) = delete;

  PlacedPiece piece_of(int candidate) const;
  int candidate_of(PlacedPiece placed) const;
  bool is_connected(const u64* candidates) const;
  Placement pieces_in(const u64* candidates) const;
  int image_of(int candidate, Symmetry symmetry) const { return images[candidate][static_cast<u8>(symmetry)]; }

  DominateProblem problem;
  std::vector<Piece> piece_of_kind;
  SymmetryGroup group;
  std::vector<Symmetry> symmetries;  // its members
  Rules rules;
  NodeWords start;  // with the placed pieces taken; empty if they already break a rule

  std::vector<u64> covers;
  std::vector<u64> coverers;
  std::vector<u64> conflicts;
  std::vector<u16> next;
  std::vector<std::array<u16, symmetry_count>> images;

  // `coverers` again, for vector sums: a row per square, in which byte j of a word's 32 has candidate j in its low four
  // bits and candidate j + 32 in its high four.
  hwy::AlignedFreeUniquePtr<u8[]> nibbles;
  int nibble_stride = 0;
};

}  // namespace queens::squares
