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

Moves moves_of(const Puzzle& puzzle) {
  return {static_cast<u32>(puzzle.torus ? puzzle.size.rows : 0), puzzle.piece == Piece::semi_queen ? 0 : ~0U,
          puzzle.piece == Piece::amazon};
}

Prefixes::Prefixes(const Puzzle& puzzle, const Division& division) : Prefixes(puzzle, division.opening) {
  division_ = division;
  lay_out();
  QUEENS_ASSERT(std::max<Count>(places_.back(), 1) == division.nodes);
}

Division Prefixes::divide(const Puzzle& puzzle, const Tuning& tuning) {
  Prefixes tree(puzzle, best_opening(puzzle, tuning));
  std::array<Count, 5>& lengths = tree.division_.layout_length;
  for (const Start& start : tree.starts_) {
    Count& length = lengths[start.count];
    if (length == 0) length = tuning.layout_overhead + tree.mean_nodes(start.count, tuning.probes);
  }
  tree.lay_out();
  Division division = divide_line(tree.places_.back(), tuning);
  division.layout_length = lengths;
  division.opening = tree.division_.opening;
  return division;
}

void Prefixes::lay_out() {
  places_ = {0};
  for (const Start& start : starts_) {
    places_.push_back(places_.back() + division_.layout_length[start.count] *
                                           layouts_of(start, open_around(start, puzzle_, division_.opening)));
  }
}

u64 Prefixes::layouts_of(const Start& start, const SquareSet& open) const {
  return choose[count_bits(puzzle_.rows_of(open))][puzzle_.to_place() - start.count];
}

Branch Prefixes::branch_of(const Start& start, const SquareSet& open, u64 rank) const {
  Branch branch{start, subset_of(puzzle_.rows_of(open), puzzle_.to_place() - start.count, rank)};
  branch.weight = weight_of(start, branch.rows, puzzle_, division_.opening);
  branch.layout.moves = moves_of(puzzle_);
  for (u32 rows = branch.rows; rows != 0; rows &= rows - 1) {
    branch.layout.add(lowest_index(rows), open.rows[lowest_index(rows)]);
  }
  // No rows are filled in exactly one way, and so is a row of one square.
  if (branch.rows == 0) branch.layout.add(0, 1);
  return branch;
}

Count Prefixes::mean_nodes(int start_queens, int probes) const {
  std::vector<const Start*> alike;
  for (const Start& start : starts_) {
    if (start.count == start_queens) alike.push_back(&start);
  }
  std::mt19937_64 random;
  Count nodes = 0;
  for (int sample = 0; sample < probes; ++sample) {
    const Start& start = *alike[random() % alike.size()];
    const SquareSet open = open_around(start, puzzle_, division_.opening);
    const Layout layout = branch_of(start, open, random() % layouts_of(start, open)).layout;
    nodes += probe(RowTree{layout}, Prefix{root_of(layout)}, random);
  }
  return nodes / probes;
}

bool Prefixes::for_each_branch(Part part, const std::function<bool(const Branch&)>& visit) const {
  const Stretch window = division_.stretch_of(part);
  std::size_t index = std::ranges::upper_bound(places_, window.first) - places_.begin() - 1;
  for (; index < starts_.size() && places_[index] < window.end; ++index) {
    const Start& start = starts_[index];
    const SquareSet open = open_around(start, puzzle_, division_.opening);
    const Count length = division_.layout_length[start.count];
    const Count end = std::min(places_[index + 1], window.end);
    u64 rank = window.first > places_[index] ? static_cast<u64>((window.first - places_[index]) / length) : 0;
    for (Count first = places_[index] + rank * length; first < end; first += length, ++rank) {
      Branch branch = branch_of(start, open, rank);
      if (branch.weight == 0) continue;
      for_each_subtree(
          RowTree{branch.layout}, Prefix{root_of(branch.layout)}, {first, first + length}, division_.grain, window,
          [&](const Prefix& prefix, Count nodes) { branch.prefixes.push_back({prefix.node, prefix.columns, nodes}); });
      if (!branch.prefixes.empty() && !visit(branch)) return false;
    }
  }
  return true;
}

}  // namespace queens::backtrack
