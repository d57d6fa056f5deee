#include <algorithm>

#include "host/engines/backtrack/backtrack.hpp"
#include "host/engines/backtrack/finisher.hpp"
#include "host/engines/backtrack/prefixes.hpp"
#include "host/engines/backtrack/symmetric.hpp"
#include "host/engines/backtrack/worker_gpu.hpp"
#include "host/model/assert.hpp"
#include "host/reference/count_audit.hpp"
#include "host/search/part_worker.hpp"

namespace queens::backtrack {
namespace {

// Every square of a torus is on equally many solutions, so it is enough to count those through one.
bool is_anchored(const Puzzle& puzzle) { return puzzle.torus && puzzle.is_unrestricted() && puzzle.queens > 0; }

// The same count in the form that is quickest to search.
Puzzle restated(const Puzzle& puzzle) {
  const Size size = puzzle.size;
  if (is_anchored(puzzle))
    return {size, puzzle.queens, true, {.place = {{{size.rows / 2, size.columns / 2}}}}, puzzle.piece};
  if (size.rows <= size.columns) return puzzle;
  // Spare columns cost nothing, while each choice of rows is a search of its own.
  Where where;
  for (const Square queen : puzzle.placed) where.place.push_back({{queen.column, queen.row}});
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      if (!puzzle.allowed.contains({row, column})) where.forbid.push_back({column, row});
    }
  }
  return {{size.columns, size.rows}, puzzle.queens, false, where, puzzle.piece};
}

// By how much the CPU does better than to visit every node of the line.
double cpu_saving(const Puzzle& puzzle, const Division& division) {
  const double spare = std::max(puzzle.size.rows, puzzle.size.columns) - puzzle.queens;
  // Nothing is saved on setting a layout up.
  const double most = static_cast<double>(std::ranges::max(division.layout_length)) / Tuning().layout_overhead;
  const bool has_formula = !puzzle.torus && puzzle.piece != Piece::amazon;
  const double by_formula = has_formula ? std::max(1.0, std::min(spare * spare / 3, most)) : 1;
  return by_formula * (division.opening == Opening::top_queen ? 2 : 1);
}

class BacktrackSearch final : public Search {
 public:
  BacktrackSearch(const Puzzle& puzzle, const Division& division)
      : asked_(puzzle),
        prefixes_(restated(puzzle), division),
        scale_(is_anchored(puzzle) ? puzzle.size.rows * puzzle.size.columns : 1) {}

  Outline outline() const override {
    // With few queens the layouts are tiny, and the host that sets them up is the limit.
    const double speedup = prefixes_.puzzle().to_place() >= 8 ? 250 / cpu_saving(asked_, prefixes_.division()) : 1;
    return {.label = asked_.label(),
            .denominator = static_cast<Count>(is_anchored(asked_) ? asked_.queens : 1),
            .units = prefixes_.division().units,
            .cpu_seconds = guess_seconds(asked_, prefixes_.division()),
            .gpu_speedup = speedup,
            .workers_per_gpu = 2};
  }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return prefixes_.division().parts; }
  std::uint64_t cost(std::uint64_t /*unit*/) const override { return 1; }

  std::unique_ptr<Worker> cpu_worker() override {
    return worker([finisher = std::make_shared<Finisher>(), nodes = std::vector<Node>()](
                      const Branch& branch, const Control& control) mutable {
      nodes.clear();
      for (const Prefix& prefix : branch.prefixes) nodes.push_back(prefix.node);
      return branch.weight * finisher->count(branch.layout, nodes, control);
    });
  }

  std::unique_ptr<Worker> gpu_worker(const Gpu& gpu) override { return make_gpu_worker(prefixes_, scale_, gpu); }

  std::unique_ptr<Search> trial() const override {
    const Puzzle small({7, 7}, asked_.piece == Piece::amazon ? 5 : 7, asked_.torus, {}, asked_.piece);
    return make_search(small, Symmetry::identity, divide(small, Symmetry::identity));
  }

  std::unique_ptr<Worker> audit_worker() override {
    const Opening opening = prefixes_.division().opening;
    const auto recount = opening == Opening::cross  ? reference::weighted_cross_completions
                         : opening == Opening::none ? reference::completions
                                                    : reference::weighted_top_completions;
    return worker([this, recount](const Branch& branch, const Control& control) {
      Count total = 0;
      for (const Prefix& prefix : branch.prefixes) {
        std::vector<Square> queens(branch.start.queens().begin(), branch.start.queens().end());
        for (int level = 0; level < level_of(prefix.node); ++level) {
          queens.push_back({branch.layout.rows[level], prefix.columns[level]});
        }
        total += recount(prefixes_.puzzle(), queens, branch.rows, control);
      }
      return total;
    });
  }

 private:
  std::unique_ptr<Worker> worker(std::function<Count(const Branch&, const Control&)> weigh) const {
    return std::make_unique<PartWorker>([this, weigh = std::move(weigh)](Part part, const Control& control) {
      Count total = 0;
      prefixes_.for_each_branch(part, [&](const Branch& branch) {
        total += weigh(branch, control);
        return !control.cancelled();
      });
      return Tally::of(scale_ * total);
    });
  }

  Puzzle asked_;
  Prefixes prefixes_;
  int scale_;
};

}  // namespace

Division divide(const Puzzle& puzzle, Symmetry symmetry, const Tuning& tuning) {
  if (symmetry != Symmetry::identity) return divide_symmetric(puzzle, symmetry, tuning);
  return Prefixes::divide(restated(puzzle), tuning);
}

std::unique_ptr<Search> make_search(const Puzzle& puzzle, Symmetry symmetry, const Division& division) {
  QUEENS_ASSERT(symmetry == Symmetry::identity || puzzle.piece == Piece::queen);
  if (symmetry != Symmetry::identity) return make_symmetric_search(puzzle, symmetry, division);
  return std::make_unique<BacktrackSearch>(puzzle, division);
}

double guess_seconds(const Puzzle& puzzle, const Division& division) {
  return static_cast<double>(division.nodes) * 0.7e-9 / cpu_saving(puzzle, division);
}

}  // namespace queens::backtrack
