// Counts the N-queens solutions of a square board by colour split. docs/counting.md derives the method.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "common/square_set.hpp"
#include "host/search/search.hpp"

namespace queens::split {

struct Problem {
  int size = 0;            // from 1 to max_side
  SquareSet allowed;       // where queens may stand; a placed queen is a row with one allowed square
  int variant = 0;         // 1 is the scheme without translation, in another rank order: an independent second pass
  bool odd_turns = false;  // from the division
};

// The choices that fix a count's units, parts and shards. Journals store it, so its meaning never changes.
struct Division {
  struct Layer {
    int size = 0;  // of A
    u32 ds_per_unit = 1;
    std::array<u32, 2> block_size{};  // the sets U and V of a part; a block runs on to the end of a necklace
    std::vector<u64> run_costs;       // of one set D in each run, in modelled nanoseconds
  };
  std::vector<Layer> layers;
  bool odd_turns = false;  // whether a whole odd board has the scheme with translation, in variant 0
};

// Free to change: no stored work depends on it.
struct Tuning {
  u64 placements = 4'000'000;  // in a part's list of probes
  u64 cost = 20'000'000'000;   // of a part, in modelled nanoseconds
  int least_odd_turns = 13;    // the smallest odd board on which translation pays
  u32 ds_per_unit = 16;        // without translation

  // Longer, since the tiles of a list twice as long let a third fewer probes through.
  u64 tiled_placements() const { return 5 * placements; }
};

Division divide(const Problem& problem, const Tuning& tuning = {});

std::unique_ptr<Search> make_search(const Problem& problem, const Division& division);

}  // namespace queens::split
