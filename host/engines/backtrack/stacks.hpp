// A finisher's working memory, shared between its portable half and the passes compiled for each SIMD target.
#pragma once

#include "host/engines/backtrack/finisher.hpp"

namespace queens::backtrack {

inline constexpr std::size_t batch = 192;
inline constexpr std::size_t most_lanes = 16;

// A Node's four words, and then the two halves of its Path.
enum Field : std::size_t { columns, rightward, leftward, untried, path_low, path_high, field_count };

struct alignas(64) Stack {
  // Under a batch is left after a visit, a pass adds at most a batch, and a store may run a vector past the end.
  std::array<std::array<u32, 2 * batch + most_lanes>, field_count> fields;
  std::size_t size = 0;
};

struct Finisher::Stacks {
  // Moves the last batch of a level's stack on by one child each.
  using Pass = void (*)(Stacks&, int level);

  std::array<Stack, max_side> at;
  const Layout* layout = nullptr;
  Pass pass = nullptr;
  int spare_columns = 0;
  Count solutions = 0;
  std::vector<Path>* paths = nullptr;
  int path_levels = 0;
  const Control* control = nullptr;
  u32 passes = 0;
};

// For the widest vectors that this machine has.
Finisher::Stacks::Pass best_pass(Moves moves, bool with_paths);

}  // namespace queens::backtrack
