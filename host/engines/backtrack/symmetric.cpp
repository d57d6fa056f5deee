// Counts the solutions that a symmetry keeps, by placing a queen and all her images at once. The tree is about the
// square root of the whole one, so scalar code is enough.
#include <algorithm>

#include "host/engines/backtrack/symmetric.hpp"

#include "host/reference/count_audit.hpp"
#include "host/search/part_worker.hpp"

namespace queens::backtrack {
namespace {

struct Orbit {
  Attacks attacks;
  int queens = 0;
};

struct State {
  Attacks attacks;  // its rows include those that are left empty
  int missing = 0;
  bool mirrored = false;  // stands for its mirror image too
};

// A state, with the queen chosen at each step.
struct Trail {
  State state;
  std::vector<Square> chosen;
};

class OrbitTree {
 public:
  OrbitTree(const Puzzle& puzzle, Symmetry symmetry)
      : size_(puzzle.size),
        flips_rows_(!transposes(symmetry) && flips_rows(symmetry)),
        uses_mirror_(puzzle.group.contains(Symmetry::flip_columns) &&
                     (symmetry == Symmetry::half_turn || symmetry == Symmetry::quarter_turn)) {
    for (int row = 0; row < size_.rows; ++row) {
      for (int column = 0; column < size_.columns; ++column) {
        Orbit& orbit = orbits_[row][column];
        Square queen{row, column};
        for (; puzzle.open.contains(queen) && !orbit.attacks.reach(queen); queen = image(queen, symmetry, size_)) {
          orbit = {orbit.attacks | puzzle.attacks_of(queen), orbit.queens + 1};
        }
        if (orbit.queens > 0 && queen == Square{row, column}) open_.insert(queen);
      }
    }
    root_ = {{.rows = ~puzzle.rows_of(open_)}, puzzle.hopeless ? max_side + 1 : puzzle.to_place()};
  }

  Trail root() const { return {root_}; }
  static bool is_leaf(const Trail& trail) { return trail.state.missing == 0; }

  template <class Visit>
  void children(const Trail& trail, const Visit& visit) const {
    steps(trail.state, [&](const State& state, Square queen) {
      Trail child{state, trail.chosen};
      if (queen.column >= 0) child.chosen.push_back(queen);
      visit(child);
    });
  }

  Count count(const State& state, const Control& control) const {
    if (state.missing == 0) return state.mirrored ? 2 : 1;
    if (state.missing > 7 && control.cancelled()) return 0;
    Count total = 0;
    steps(state, [&](const State& child, Square /*queen*/) { total += count(child, control); });
    return total;
  }

 private:
  // From the middle outward, since queens in nearby rows rule each other out soonest.
  int next_row(u32 free_rows) const {
    const u32 lower = free_rows & ~low_bits(size_.rows / 2);
    return lowest_index(lower != 0 ? lower : free_rows);
  }

  // Column -1 stands for leaving the row empty.
  template <class Visit>
  [[gnu::always_inline]] void steps(const State& state, const Visit& visit) const {
    const u32 free_rows = ~state.attacks.rows;
    const int spare_rows = count_bits(free_rows) - state.missing;
    if (spare_rows < 0) return;
    const int row = next_row(free_rows);
    const bool choosing_side = uses_mirror_ && !state.mirrored;
    u32 untried = open_.rows[row] & ~state.attacks.in_row(row);
    if (choosing_side) untried &= low_bits((size_.columns + 1) / 2);
    for (; untried != 0; untried &= untried - 1) {
      const int column = lowest_index(untried);
      const Orbit& orbit = orbits_[row][column];
      // The queens so far are symmetric, so they attack all of an orbit or none. Empty rows need not be.
      if (orbit.queens > state.missing || (orbit.attacks.rows & state.attacks.rows) != 0) continue;
      const bool mirrored = state.mirrored || (choosing_side && 2 * column + 1 < size_.columns);
      visit(State{state.attacks | orbit.attacks, state.missing - orbit.queens, mirrored}, Square{row, column});
    }
    if (spare_rows > 0) {
      State skipped = state;
      skipped.attacks.rows |= u32{1} << row | u32{1} << (flips_rows_ ? size_.rows - 1 - row : row);
      visit(skipped, Square{row, -1});
    }
  }

  Size size_;
  bool flips_rows_;
  bool uses_mirror_;
  SquareSet open_;  // the squares whose orbits are peaceful
  std::array<std::array<Orbit, max_side>, max_side> orbits_{};
  State root_;
};

class SymmetricSearch final : public Search {
 public:
  SymmetricSearch(const Puzzle& puzzle, Symmetry symmetry, const Division& division)
      : puzzle_(puzzle), symmetry_(symmetry), tree_(puzzle, symmetry), division_(division) {}

  Outline outline() const override {
    const std::string name = symmetry_ == Symmetry::half_turn      ? "a half turn"
                             : symmetry_ == Symmetry::quarter_turn ? "a quarter turn"
                                                                   : "a reflection";
    return {.label = puzzle_.label() + ", kept by " + name,
            .units = division_.units,
            .cpu_seconds = static_cast<double>(division_.nodes) * 8e-9};
  }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return division_.parts; }
  std::uint64_t cost(std::uint64_t /*unit*/) const override { return 1; }

  std::unique_ptr<Worker> cpu_worker() override {
    return worker([this](const Trail& trail, const Control& control) { return tree_.count(trail.state, control); });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }
  std::unique_ptr<Worker> audit_worker() override {
    return worker([this](const Trail& trail, const Control& control) {
      return reference::weighted_symmetric_completions(puzzle_, symmetry_, trail.chosen, ~trail.state.attacks.rows,
                                                       control);
    });
  }

 private:
  std::unique_ptr<Worker> worker(std::function<Count(const Trail&, const Control&)> weigh) const {
    return std::make_unique<PartWorker>([this, weigh = std::move(weigh)](Part part, const Control& control) {
      Count total = 0;
      for_each_subtree(tree_, tree_.root(), {0, division_.nodes}, division_.grain, division_.stretch_of(part),
                       [&](const Trail& trail, Count /*nodes*/) { total += weigh(trail, control); });
      return Tally::of(total);
    });
  }

  Puzzle puzzle_;
  Symmetry symmetry_;
  OrbitTree tree_;
  Division division_;
};

}  // namespace

Division divide_symmetric(const Puzzle& puzzle, Symmetry symmetry, Tuning tuning) {
  const OrbitTree tree(puzzle, symmetry);
  std::mt19937_64 random;
  Count nodes = 0;
  for (int sample = 0; sample < tuning.probes; ++sample) nodes += probe(tree, tree.root(), random);
  tuning.most_nodes = divide_up<u64>(tuning.most_nodes, tuning.symmetric_node_cost);
  return divide_line(nodes / tuning.probes, tuning);
}

std::unique_ptr<Search> make_symmetric_search(const Puzzle& puzzle, Symmetry symmetry, const Division& division) {
  return std::make_unique<SymmetricSearch>(puzzle, symmetry, division);
}

}  // namespace queens::backtrack
