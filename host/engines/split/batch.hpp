// The same part of several units, done together so that each join meets a long list of tiles.
//
// The units of a batch share A, and their sets D are turns of one another. Seen from D, they hold every turn of A. So
// the turns of A are tiled as one stack, and one join fills a plane for each unit.
#pragma once

#include <span>
#include <vector>

#include "host/engines/split/numbering.hpp"
#include "host/engines/split/short_list.hpp"

namespace queens::split {

// Which turns of a colour's tiled rows are stacked together. Those that hold line 0 meet every turn of the probing
// rows, and the others only the turns that hold line 0 themselves.
struct Stacking {
  u32 height = 1;  // the most in a stack; with 1, a turn is only ever tiled as its translate on line 0
  // Whether the second kind of join gets a stack of all the turns. That takes more memory than joining twice.
  bool repeats = false;
};

enum class JoinOrder {
  by_turn,   // around the board, which needs few planes at a time
  by_stack,  // which needs one stack at a time
};

// The rows of each list of a stack.
using StackRows = ShortList<LineSet, max_quarter_side>;

struct Batch {
  struct Join {
    int colour = 0;
    StackRows tiled;
    LineSet probing = 0;
    int shift = 0;                            // as in Shape
    ShortList<int, max_quarter_side> planes;  // the one that each of the stack's rows fills, or -1
    size_t products = 0;                      // how many are ready once this join is done
  };
  // A term of one part. Its planes' counts are multiplied out over the part's cells.
  struct Product {
    size_t part = 0;
    int plane = 0;                                    // of colour 0
    ShortList<int, 2 * max_quarter_queens> partners;  // planes of colour 1, to be added up
    std::array<u32, cell_classes> weights{};
  };

  // The parts are one of gather()'s groups.
  Batch(const Numbering& numbering, std::span<const Part> parts, const std::array<Stacking, 2>& stackings,
        JoinOrder order);

  std::vector<Join> joins;
  std::vector<Product> products;  // in the order that they become ready
  std::vector<int> uses;          // by plane: how many products read it
};

// Sorts rising parts into those that can be done as one batch.
std::vector<std::vector<Part>> gather(const Numbering& numbering, std::span<const Part> parts);

}  // namespace queens::split
