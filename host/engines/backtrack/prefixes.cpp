#include "host/engines/backtrack/prefixes.hpp"

#include <algorithm>

#include "host/model/assert.hpp"

namespace queens::backtrack {
namespace {

// choose[n][k]
constexpr auto choose = [] {
  std::array<std::array<u32, max_side + 1>, max_side + 1> table{};
  for (int n = 0; n <= max_side; ++n) {
    table[n][0] = 1;
    for (int k = 1; k <= n; ++k) table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
  }
  return table;
}();

// The subset of `count` members with this rank, in lexicographic order.
u32 subset_of(u32 members, int count, u64 rank) {
  u32 subset = 0;
  for (; count > 0; members &= members - 1) {
    const u64 with_first = choose[count_bits(members) - 1][count - 1];
    if (rank < with_first) {
      subset |= lowest_bit(members);
      --count;
    } else {
      rank -= with_first;
    }
  }
  return subset;
}

}  // namespace

Prefixes::Prefixes(const Puzzle& puzzle, const Division& division) : Prefixes(puzzle) {
  division_ = division;
  lay_out();
  QUEENS_ASSERT(std::max<Count>(starts_.back(), 1) == division.nodes);
}

Division Prefixes::divide(const Puzzle& puzzle, const Tuning& tuning) {
  Prefixes tree(puzzle);
  std::array<Count, 5>& lengths = tree.division_.layout_length;
  for (const Cross& cross : tree.crosses_) {
    Count& length = lengths[cross.count];
    if (length == 0) length = tuning.layout_overhead + tree.mean_nodes(cross.count, tuning.probes);
  }
  tree.lay_out();
  Division division = divide_line(tree.starts_.back(), tuning);
  division.layout_length = lengths;
  return division;
}

void Prefixes::lay_out() {
  starts_ = {0};
  for (const Cross& cross : crosses_) {
    starts_.push_back(starts_.back() +
                      division_.layout_length[cross.count] * layouts_of(cross, open_around(cross, puzzle_)));
  }
}

u64 Prefixes::layouts_of(const Cross& cross, const SquareSet& open) const {
  return choose[count_bits(puzzle_.rows_of(open))][puzzle_.to_place() - cross.count];
}

Branch Prefixes::branch_of(const Cross& cross, const SquareSet& open, u64 rank) const {
  Branch branch{cross, subset_of(puzzle_.rows_of(open), puzzle_.to_place() - cross.count, rank)};
  branch.layout.wrap = puzzle_.torus ? puzzle_.size.rows : 0;
  for (u32 rows = branch.rows; rows != 0; rows &= rows - 1) {
    branch.layout.add(lowest_index(rows), open.rows[lowest_index(rows)]);
  }
  // No rows are filled in exactly one way, and so is a row of one square.
  if (branch.rows == 0) branch.layout.add(0, 1);
  return branch;
}

Count Prefixes::mean_nodes(int cross_queens, int probes) const {
  std::vector<const Cross*> alike;
  for (const Cross& cross : crosses_) {
    if (cross.count == cross_queens) alike.push_back(&cross);
  }
  std::mt19937_64 random;
  Count nodes = 0;
  for (int sample = 0; sample < probes; ++sample) {
    const Cross& cross = *alike[random() % alike.size()];
    const SquareSet open = open_around(cross, puzzle_);
    const Layout layout = branch_of(cross, open, random() % layouts_of(cross, open)).layout;
    nodes += probe(RowTree{layout}, Prefix{root_of(layout)}, random);
  }
  return nodes / probes;
}

bool Prefixes::for_each_branch(Part part, const std::function<bool(const Branch&)>& visit) const {
  const Stretch window = division_.stretch_of(part);
  std::size_t index = std::ranges::upper_bound(starts_, window.first) - starts_.begin() - 1;
  for (; index < crosses_.size() && starts_[index] < window.end; ++index) {
    const Cross& cross = crosses_[index];
    const SquareSet open = open_around(cross, puzzle_);
    const Count length = division_.layout_length[cross.count];
    const Count end = std::min(starts_[index + 1], window.end);
    u64 rank = window.first > starts_[index] ? static_cast<u64>((window.first - starts_[index]) / length) : 0;
    for (Count first = starts_[index] + rank * length; first < end; first += length, ++rank) {
      Branch branch = branch_of(cross, open, rank);
      for_each_subtree(
          RowTree{branch.layout}, Prefix{root_of(branch.layout)}, {first, first + length}, division_.grain, window,
          [&](const Prefix& prefix, Count nodes) { branch.prefixes.push_back({prefix.node, prefix.columns, nodes}); });
      if (!branch.prefixes.empty() && !visit(branch)) return false;
    }
  }
  return true;
}

}  // namespace queens::backtrack
