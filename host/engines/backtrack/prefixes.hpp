// The prefixes that make up each part of a backtracking count, produced on demand.
//
// The tree branches on the cross, then on which other rows hold queens, then on each such row's column. So whatever
// the rules, a finisher only ever puts one queen in each row of a layout.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "common/backtrack.hpp"
#include "host/engines/backtrack/cross.hpp"
#include "host/engines/backtrack/numbering.hpp"

namespace queens::backtrack {

struct Prefix {
  Node node;
  std::array<u8, max_side> columns{};  // of the queens so far, by level
  Count nodes = 0;                     // below it, by estimate
};

// The prefixes of one layout.
struct Branch {
  Cross cross;
  u32 rows = 0;  // a bit for each row of the layout
  Layout layout;
  std::vector<Prefix> prefixes;
};

struct RowTree {
  const Layout& layout;

  bool is_leaf(const Prefix& prefix) const { return level_of(prefix.node) + 1 == layout.depth; }

  template <class Visit>
  void children(const Prefix& prefix, const Visit& visit) const {
    const int level = level_of(prefix.node);
    for (u32 untried = prefix.node.untried; untried != 0; untried &= untried - 1) {
      Prefix child = prefix;
      child.node = advance(prefix.node, lowest_bit(untried), layout.ahead(level, 1), layout.wrap);
      child.columns[level] = static_cast<u8>(lowest_index(untried));
      if (child.node.untried != 0) visit(child);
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
  explicit Prefixes(const Puzzle& puzzle) : puzzle_(puzzle), crosses_(least_crosses(puzzle)) {}
  void lay_out();
  u64 layouts_of(const Cross& cross, const SquareSet& open) const;
  Branch branch_of(const Cross& cross, const SquareSet& open, u64 rank) const;
  Count mean_nodes(int cross_queens, int probes) const;

  Puzzle puzzle_;
  std::vector<Cross> crosses_;
  std::vector<Count> starts_;  // on the line, of each cross, and then the end
  Division division_;
};

}  // namespace queens::backtrack
