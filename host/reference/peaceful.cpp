#include "host/reference/peaceful.hpp"

#include <algorithm>
#include <map>

#include "host/model/count_problem.hpp"
#include "host/model/where.hpp"
#include "host/reference/position.hpp"
#include "host/search/part_worker.hpp"

namespace queens::reference {
namespace {

// Two pieces are enough to ask about, since a piece between them would be attacked itself.
struct PeacefulSets {
  const CountProblem& problem;
  const Control* control;
  std::function<void(const Placement&)> visit;
  Placement pieces;
  std::map<std::pair<Square, Square>, bool> clashes;

  bool clash(Square one, Square other) {
    const auto [entry, is_new] = clashes.try_emplace({one, other});
    const Placement pair{{one, problem.piece}, {other, problem.piece}};
    if (is_new) entry->second = !attacking_pairs(problem.size, pair, {.torus = problem.torus}, problem.where).empty();
    return entry->second;
  }

  // The first `forced` of the candidates must be taken.
  void extend(const std::vector<Square>& candidates, std::ptrdiff_t forced) {
    if (std::ssize(pieces) == *problem.queens) {
      if (forced <= 0) visit(pieces);
      return;
    }
    for (auto next = candidates.begin(); candidates.end() - next >= *problem.queens - std::ssize(pieces); ++next) {
      if ((control != nullptr && control->cancelled()) || (forced > 0 && next != candidates.begin())) return;
      std::vector<Square> later;
      for (auto other = next + 1; other != candidates.end(); ++other) {
        if (!clash(*next, *other))
          later.push_back(*other);
        else if (other - next < forced)
          return;
      }
      pieces.push_back({*next, problem.piece});
      extend(later, forced - 1);
      pieces.pop_back();
    }
  }
};

// A unit is the first square that is not placed beforehand. The last unit is for when there is none.
class PeacefulSearch final : public Search {
 public:
  explicit PeacefulSearch(const CountProblem& problem) : problem_(problem) {
    for (const PlacedPiece placed : problem.where.place) placed_.push_back(placed.square);
    const SquareSet allowed = allowed_squares(problem.size, problem.where);
    for (int row = 0; row < problem.size.rows; ++row) {
      for (int column = 0; column < problem.size.columns; ++column) {
        const Square square{row, column};
        if (allowed.contains(square) && std::ranges::count(placed_, square) == 0) vacant_.push_back(square);
      }
    }
  }

  Outline outline() const override { return {.label = search_label(problem_), .units = vacant_.size() + 1}; }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return 1; }
  std::uint64_t cost(std::uint64_t /*unit*/) const override { return 1; }
  std::unique_ptr<Worker> cpu_worker() override {
    return std::make_unique<PartWorker>(
        [this](Part part, const Control& control) { return count(part.unit, control); });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }
  std::unique_ptr<Worker> audit_worker() override { return cpu_worker(); }

 private:
  Tally count(std::size_t first, const Control& control) const {
    std::vector<Square> taken = placed_;
    if (first < vacant_.size()) taken.push_back(vacant_[first]);
    const SymmetryGroup group = symmetries_of(problem_);
    Tally tally;
    for_each_peaceful(problem_, Symmetry::identity, taken,
                      {vacant_.begin() + std::min(first + 1, vacant_.size()), vacant_.end()}, &control,
                      [&](const Placement& solution) {
                        tally.by_score[0].weight += 1;
                        if (problem_.unique)
                          tally.by_score[0].stabilised += stabiliser_size(solution, group, problem_.size);
                      });
    return tally;
  }

  CountProblem problem_;
  std::vector<Square> placed_;
  std::vector<Square> vacant_;
};

}  // namespace

void for_each_peaceful(const CountProblem& problem, Symmetry symmetry, std::vector<Square> taken,
                       std::vector<Square> candidates, const Control* control,
                       const std::function<void(const Placement&)>& visit) {
  const auto if_kept = [&](const Placement& pieces) {
    const auto moved = [&](Symmetry by) { return image(pieces, by, problem.size); };
    const Placement sorted = moved(Symmetry::identity);
    if (moved(symmetry) == sorted && moved(symmetry_of(problem.symmetry)) == sorted) visit(sorted);
  };
  const auto forced = std::ssize(taken);
  std::ranges::sort(candidates);
  taken.append_range(candidates);
  PeacefulSets{problem, control, if_kept}.extend(taken, forced);
}

std::unique_ptr<Search> make_peaceful_search(const CountProblem& problem) {
  return std::make_unique<PeacefulSearch>(problem);
}

}  // namespace queens::reference
