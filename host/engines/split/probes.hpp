// The probing side of a join on the CPU. Each placement is cut by rows into pieces of up to three queens. A table says
// what each piece allows in the current tile, so a probe costs one AND a piece, for 512 pairs.
#pragma once

#include <vector>

#include "host/engines/split/sieve.hpp"
#include "host/engines/split/work.hpp"

namespace queens::split {

// How a join counts the pairs that fit.
enum class Counting {
  by_lane,  // a tile's bytes each hold one column set, and a bytewise popcount adds them up: for many hits
  by_hit,   // hits are looked up one by one, so tiles are free to mix column sets and share more diagonals
};

// The larger a colour's share of the queens, the rarer its hits. Each backend says from what share lookups pay.
inline constexpr int usual_hit_percent = 62;
constexpr Counting counting_for(int board, int queens, int hit_percent) {
  return 100 * queens < hit_percent * board ? Counting::by_lane : Counting::by_hit;
}

// Piece p's number is also its row in table p.
inline constexpr u32 pieces_per_table = 4096;
inline constexpr int most_pieces = 4;

// A probe's code holds its pieces' numbers. Two to a word are stored times eight, which an address can scale to a row
// for free. Three still fit one word, and four take two.
constexpr size_t code_words(int pieces) { return pieces == most_pieces ? 2 : 1; }
template <int pieces>
using Code = std::conditional_t<code_words(pieces) == 2, u64, u32>;
constexpr u32 pack(u32 first, u32 second) { return 8 * first | 8 * second << 16; }
constexpr u32 pack(u32 first, u32 second, u32 third) { return first | second << 8 | third << 20; }
template <int pieces>
constexpr size_t eight_times_number(Code<pieces> code, int piece) {
  if (pieces != 3) return code >> 16 * piece & 0xffff;
  return piece == 0 ? 8 * (code & 0xff) : (piece == 1 ? code >> 5 : code >> 17) & 8 * 0xfff;
}

// Counting by lane ends each group with two markers, so that no aligned pair of probes mixes groups. A marker passes
// every sieve, has the highest code, and names a row past the last table's pieces, which fits nothing.
inline constexpr u32 markers_per_group = 2;
constexpr u32 marker_number(int pieces) { return pieces == 2 ? pieces_per_table : pieces_per_table - 1; }
constexpr u32 marker_code(int pieces) { return pieces == 2 ? pack(0, marker_number(2)) : pack(0, 0, marker_number(3)); }

struct Probes {
  Probes(const ListKey& key, Counting counting);
  size_t bytes() const;

  QuarterRows rows;
  DiagonalShift window_start;
  int pieces = 0;  // in each probe

  std::vector<u32> masks;  // each probe's diagonals within the window
  std::vector<u32> codes;
  std::vector<u32> high_codes;  // the second words, if there are any
  std::vector<u32> group_ends;

  // A table's pieces. A recipe is the piece's number above the columns of its queens, four bits each.
  struct Table {
    int first_queen = 0;
    int queens = 0;
    std::vector<u32> masks;
    std::vector<u32> recipes;
    std::vector<u16> columns;
  };
  std::array<Table, most_pieces> tables;
};

}  // namespace queens::split
