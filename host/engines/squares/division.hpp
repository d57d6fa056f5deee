// The choices that fix a search's units and parts, and the constants by which they are made.
#pragma once

#include <cstddef>
#include <vector>

#include "common/bits.hpp"

namespace queens::squares {

// The top of the search tree. Journals store it, so its meaning never changes.
//
// A branching is a list of candidates: child i takes the i-th and none before it. The children that are neither units
// nor branch again hold no placement within the goal's bound.
struct Division {
  struct Child {
    u32 branching = 0;  // 0 for a root, and otherwise one more than an index into `branchings`
    u32 index = 0;
  };
  struct Branching {
    Child of;  // of an earlier branching
    std::vector<u16> candidates;
  };
  struct Unit {
    Branching parts;  // with no candidates if it is one part
    u64 cost = 1;
  };

  // Root i takes the i-th, and none from the orbits of those before it. With no piece left to place there is one root.
  std::vector<u16> roots;
  std::vector<Branching> branchings;
  std::vector<Unit> units;

  // These change only the time taken.
  bool by_square = false;
  u64 nodes = 0;  // by a sample
  u64 finished_nodes = 0;

  // The tree is of the problem with its first piece placed at the centre. For one board on an unrestricted torus.
  bool anchored = false;
};

// Free to change: no stored work depends on it.
struct Tuning {
  std::size_t rough_sample_width = 24;
  std::size_t first_sample_width = 128;
  std::size_t second_sample_width = 1024;
  double worth_a_second_sample = 1e6;  // nodes
  std::size_t unit_sample_width = 8;
  double nodes_per_sample = 4000;  // of the whole tree, so that sampling costs about 1% of searching
  double most_samples = 32768;
  double smallest_divided = 10'000;  // nodes: about a millisecond
  double largest_part = 4e6;         // a second or so
  double wanted_parts = 512;

  // A node takes this many nanoseconds, and one more for so many words of its gains. See bench/fit-costs.py.
  int node_cost = 60;
  int words_per_nanosecond = 32;
  int by_square_cost = 60;

  // The local search cools in stages, each of this many moves for every piece.
  int cooling_stages = 5;
  int moves_per_piece = 8;
  // Its moves take this many nanoseconds, and more for each square and for each piece's word of a node.
  int move_cost = 300;
  int move_square_cost = 3;
  int move_word_cost = 4;
};

}  // namespace queens::squares
