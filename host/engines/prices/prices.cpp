#include "host/engines/prices/prices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <random>
#include <set>

#include "common/squares/moves.hpp"
#include "host/engines/prices/solver.hpp"
#include "host/engines/squares/explorer.hpp"
#include "host/model/assert.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/model/where.hpp"
#include "host/reference/dominate.hpp"
#include "host/reference/dominate_completer.hpp"
#include "host/search/part_worker.hpp"

namespace queens::prices {
namespace {

double seconds_for(double nodes, const DominateProblem& problem) { return nodes * area_of(problem.size) * 4e-8; }

SymmetryGroup group_used(const DominateProblem& problem, bool by_class) {
  return by_class ? symmetries_of(problem) : SymmetryGroup();
}

// Knuth's estimate, from random descents.
double sample_nodes(Solver& solver, const Tuning& tuning, const Poll& poll) {
  if (solver.examine({}) < 0) return 1;
  std::minstd_rand random(1);
  double nodes = 0;
  for (int dive = 0; dive < tuning.dives; ++dive) {
    std::vector<int> decisions;
    for (double breadth = 1; decisions.size() < 100; breadth *= 2) {
      poll();
      nodes += breadth;
      const int square = solver.examine(decisions);
      if (square < 0) break;
      decisions.push_back(2 * square + static_cast<int>(random() >> 8 & 1));
    }
  }
  return nodes / tuning.dives;
}

// Once every square is covered, the `squares` engine places any pieces that are left, and weighs the result.
class PricesSearch final : public Search {
 public:
  PricesSearch(const DominateProblem& problem, const Goal& goal, Division division)
      : tables_(problem),
        recording_(tables_, goal),
        division_(std::move(division)),
        group_(group_used(problem, division_.by_class)) {}

  Outline outline() const override {
    return {.label = search_label(tables_.problem),
            .goal = recording_.goal,
            .denominator = squares::weight_denominator,
            .units = division_.units.size(),
            .cpu_seconds = seconds_for(static_cast<double>(division_.nodes), tables_.problem)};
  }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return 1; }
  std::uint64_t cost(std::uint64_t /*unit*/) const override { return 1; }

  std::unique_ptr<Worker> cpu_worker() override {
    const std::shared_ptr<Solver> solver = make_solver(tables_.problem, group_);
    const std::shared_ptr<squares::Explorer> explorer = squares::make_explorer(tables_, tables_.rules);
    return std::make_unique<PartWorker>([this, solver, explorer](Part part, const Control& control) {
      Tally tally = search(part, *solver, *explorer, control);
      if (recording_.goal.kind != Goal::Kind::first || tally.by_score.empty()) return tally;
      // The witness must not depend on what this worker did before.
      solver->forget();
      return search(part, *solver, *explorer, control);
    });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }
  std::unique_ptr<Worker> audit_worker() override {
    return std::make_unique<PartWorker>([this](Part part, const Control& control) { return audit(part, control); });
  }

 private:
  Tally search(Part part, Solver& solver, squares::Explorer& explorer, const Control& control) const {
    const squares::Anchor no_symmetry;
    squares::Recorder recorder(recording_, no_symmetry, 0);
    Tally tally;
    solver.search(division_.units[part.unit], control,
                  [&](std::span<const int> taken, std::span<const int> vacant, int ties) {
                    squares::NodeWords words = tables_.start;
                    const squares::Node node(tables_.rules, words.data());
                    std::fill_n(node.alive, tables_.rules.words, 0);
                    for (const int square : vacant) squares::set_bit(node.alive, square);
                    for (const int square : taken) squares::take(tables_.rules, node, square, node);
                    explorer.search(words, recorder, control);
                    Tally found = recorder.take_tally();
                    for (auto& [score, bucket] : found.by_score) {
                      bucket.weight = bucket.weight / ties * group_.order();
                      bucket.stabilised = bucket.stabilised / ties * group_.order();
                    }
                    tally.add(found, recording_.goal);
                    return recording_.goal.kind != Goal::Kind::first || tally.by_score.empty();
                  });
    return tally;
  }

  Tally audit(Part part, const Control& control) const {
    const DominateProblem& problem = tables_.problem;
    Placement taken = problem.where.place;
    std::vector<bool> decided(area_of(problem.size));
    for (const int decision : division_.units[part.unit]) {
      decided[decision / 2] = true;
      if (decision % 2 == 1) taken.push_back(tables_.piece_of(decision / 2));
    }
    if (taken.size() > problem.pieces.size()) return {};
    Placement candidates;
    for (int square = 0; square < area_of(problem.size); ++square) {
      if (!decided[square]) candidates.push_back(tables_.piece_of(square));
    }
    reference::PlacementTally tally(problem, recording_.goal, 0);
    reference::Completer(problem).run(taken, candidates, control, [&](const Placement& placement) {
      if (const Count weight = audited_weight(placement, division_.units[part.unit]); weight > 0)
        tally.add(placement, weight);
    });
    return tally.take();
  }

  // The images that come first on the decisions share the weight of the whole class.
  Count audited_weight(const Placement& placement, const std::vector<int>& decisions) const {
    const auto key_of = [&](const Placement& pieces) {
      std::vector<bool> key;
      key.reserve(decisions.size());
      for (const int decision : decisions)
        key.push_back(std::ranges::count(pieces, tables_.piece_of(decision / 2)) > 0);
      return key;
    };
    std::set<Placement> images;
    for (const Symmetry symmetry : members(group_)) images.insert(image(placement, symmetry, tables_.problem.size));
    std::multiset<std::vector<bool>> keys;
    for (const Placement& each : images) keys.insert(key_of(each));
    if (*keys.rbegin() != key_of(placement)) return 0;
    return squares::weight_denominator * images.size() / keys.count(*keys.rbegin());
  }

  squares::Tables tables_;
  squares::Recording recording_;
  Division division_;
  SymmetryGroup group_;
};

}  // namespace

std::optional<std::string> why_not(const DominateProblem& problem) {
  const Piece piece = problem.pieces.empty() ? problem.piece : problem.pieces.front();
  const auto is_alike = [&](Piece other) { return other == piece; };
  if (row_of(piece).slides != 0 || count_bits(row_of(piece).leaps) != 8 ||
      !std::ranges::all_of(problem.pieces, is_alike) ||
      !std::ranges::all_of(problem.where.place, is_alike, &PlacedPiece::piece)) {
    return "it takes only kings, or only knights";
  }
  if (problem.most || problem.connected) return "it does not take `most` or `connected`";
  // On a smaller one, two moves reach the same square.
  if (problem.attack.torus && problem.size.rows < 5) return "it takes a `torus` only from 5x5 on";
  if (std::max(problem.size.rows, problem.size.columns) > max_side)
    return fmt::format("it takes boards with sides up to {}", max_side);
  return {};
}

double guess_seconds(const DominateProblem& problem, const Tuning& tuning, const Poll& poll) {
  return seconds_for(sample_nodes(*make_solver(problem, group_used(problem, tuning.by_class)), tuning, poll), problem);
}

// Splits the units in turn, the oldest first, until there are enough.
Division divide(const DominateProblem& problem, const Tuning& tuning, const Poll& poll) {
  const auto solver = make_solver(problem, group_used(problem, tuning.by_class));
  const double nodes = sample_nodes(*solver, tuning, poll);
  const double wanted = std::min(nodes / tuning.nodes_per_unit, tuning.most_units);
  Division division{.nodes = static_cast<u64>(std::min(nodes, 0x1p63)), .by_class = tuning.by_class};
  std::deque<std::vector<int>> waiting(1);
  for (; !waiting.empty() && static_cast<double>(waiting.size() + division.units.size()) < wanted;
       waiting.pop_front()) {
    poll();
    const int square = solver->examine(waiting.front());
    if (square == Solver::covered) division.units.push_back(waiting.front());
    if (square < 0) continue;
    for (const int takes : {1, 0}) waiting.emplace_back(waiting.front()).push_back(2 * square + takes);
  }
  division.units.append_range(waiting);
  return division;
}

std::unique_ptr<Search> make_search(const DominateProblem& problem, const Goal& goal, const Division& division) {
  QUEENS_ASSERT(goal.bound == 0 && !why_not(problem));
  return std::make_unique<PricesSearch>(problem, goal, division);
}

}  // namespace queens::prices
