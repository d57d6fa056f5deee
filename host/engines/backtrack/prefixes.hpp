// The prefixes that make up each part of a backtracking count, produced on demand.
//
// The tree branches on its opening, then on which other rows hold queens, then on each such row's column. So whatever
// the rules, a finisher only ever puts one queen in each row of a layout.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "common/backtrack.hpp"
#include "host/engines/backtrack/numbering.hpp"
#include "host/engines/backtrack/opening.hpp"

namespace queens::backtrack {

Moves moves_of(const Puzzle& puzzle);

struct Prefix {
  Node node;
  std::array<u8, max_side> columns{};  // of the queens so far, by level
  Count nodes = 0;                     // below it, by estimate
};

// The prefixes of one layout.
struct Branch {
  Start start;
  u32 rows = 0;  // a bit for each row of the layout
  int weight = 0;
  Layout layout;
  std::vector<Prefix> prefixes;
};

struct RowTree {
  const Layout& layout;

  bool is_leaf(const Prefix& prefix) const { return level_of(prefix.node) + 1 == layout.depth; }

  template <class Visit>
  void children(const Prefix& prefix, const Visit& visit) const {
    const int level = level_of(prefix.node);
    for (u32 untried = choices_of(prefix.node, layout.moves); untried != 0; untried &= untried - 1) {
      Prefix child = prefix;
      child.node = advance(prefix.node, lowest_bit(untried), layout.ahead(level, 1), layout.moves);
      child.columns[level] = static_cast<u8>(lowest_index(untried));
      if (choices_of(child.node, layout.moves) != 0) visit(child);
    }
  }
};

class Prefixes {
 public:
  Prefixes(const Puzzle& puzzle, const Division& division);

  // Samples the tree.
  static Division divide(const Puzzle& puzzle, const Tuning& tuning);

  const Puzzle& puzzle() const { return puzzle_; }
  const Division& division() const { return division_; }

  // Returns false as soon as `visit` does.
  bool for_each_branch(Part part, const std::function<bool(const Branch&)>& visit) const;

 private:
  Prefixes(const Puzzle& puzzle, Opening opening)
      : puzzle_(puzzle), starts_(starts_of(puzzle, opening)), division_{.opening = opening} {}
  void lay_out();
  u64 layouts_of(const Start& start, const SquareSet& open) const;
  Branch branch_of(const Start& start, const SquareSet& open, u64 rank) const;
  Count mean_nodes(int start_queens, int probes) const;

  Puzzle puzzle_;
  std::vector<Start> starts_;
  std::vector<Count> places_;  // on the line, of each start, and then the end
  Division division_;
};

}  // namespace queens::backtrack
