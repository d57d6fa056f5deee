#include "host/reference/dominate.hpp"

#include <algorithm>

#include "host/model/dominate_problem.hpp"
#include "host/model/where.hpp"
#include "host/reference/position.hpp"

namespace queens::reference {
namespace {

int score_of(const DominateProblem& problem, const Placement& placement) {
  return score_or_safe(problem,
                       static_cast<int>(safe_squares(problem.size, placement, problem.attack, problem.where).size()));
}

// The pieces that are not placed beforehand, in sorted order.
std::vector<Piece> free_pieces(const DominateProblem& problem) {
  std::vector<Piece> pieces = problem.pieces;
  for (const PlacedPiece placed : problem.where.place) pieces.erase(std::ranges::find(pieces, placed.piece));
  std::ranges::sort(pieces);
  return pieces;
}

std::vector<Square> free_squares(const DominateProblem& problem) {
  WideSquareSet allowed = wide_allowed_squares(problem.size, problem.where);
  for (const PlacedPiece placed : problem.where.place) allowed.erase(placed.square);
  std::vector<Square> squares;
  for (int row = 0; row < problem.size.rows; ++row) {
    for (int column = 0; column < problem.size.columns; ++column) {
      if (allowed.contains({row, column})) squares.push_back({row, column});
    }
  }
  return squares;
}

// Takes every set of free squares in rising order, and on each set every arrangement of the pieces. A part is the
// first square of the set, as its unit, and the second. Part (0, 0) is the empty set, and (i, i) square i alone.
class BruteForce final : public Worker {
 public:
  BruteForce(const DominateProblem& problem, const Goal& goal)
      : problem_(problem), goal_(goal), pieces_(free_pieces(problem)), squares_(free_squares(problem)) {}

  void run(std::span<const Part> parts, Control& control) override {
    for (const Part part : parts) {
      PlacementTally tally(problem_, goal_, control.bound());
      std::vector<size_t> chosen{part.unit, part.index};
      const bool is_used =
          pieces_.size() > 1 ? part.unit < part.index : part.unit == part.index && (!pieces_.empty() || part.unit == 0);
      chosen.resize(std::min<size_t>(2, pieces_.size()));
      if (is_used) extend(chosen, tally, control);
      if (control.cancelled()) return;
      control.deliver(part, tally.take());
    }
  }

 private:
  void extend(std::vector<size_t>& chosen, PlacementTally& tally, const Control& control) {
    if (chosen.size() == pieces_.size()) {
      do {
        Placement placement = problem_.where.place;
        for (size_t i = 0; i < chosen.size(); ++i) placement.push_back({squares_.at(chosen[i]), pieces_[i]});
        tally.add(placement, 1);
      } while (std::ranges::next_permutation(pieces_).found && !control.cancelled());
      std::ranges::sort(pieces_);
      return;
    }
    const size_t missing = pieces_.size() - chosen.size();
    for (size_t square = chosen.back() + 1; square + missing <= squares_.size() && !control.cancelled(); ++square) {
      chosen.push_back(square);
      extend(chosen, tally, control);
      chosen.pop_back();
    }
  }

  const DominateProblem& problem_;
  Goal goal_;
  std::vector<Piece> pieces_;
  std::vector<Square> squares_;
};

class BruteForceSearch final : public Search {
 public:
  BruteForceSearch(const DominateProblem& problem, const Goal& goal)
      : problem_(problem), goal_(goal), squares_(std::max<std::uint32_t>(1, free_squares(problem).size())) {}

  Outline outline() const override {
    return {.label = search_label(problem_), .goal = goal_, .units = squares_, .cpu_seconds = guess_seconds(problem_)};
  }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return squares_; }
  std::uint64_t cost(std::uint64_t unit) const override {
    return (squares_ - unit) * (squares_ - unit) * (squares_ - unit);
  }
  std::unique_ptr<Worker> cpu_worker() override { return std::make_unique<BruteForce>(problem_, goal_); }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return nullptr; }
  std::unique_ptr<Worker> audit_worker() override { return cpu_worker(); }

 private:
  DominateProblem problem_;
  Goal goal_;
  std::uint32_t squares_;
};

}  // namespace

bool breaks_a_rule(const DominateProblem& problem, const Placement& placement) {
  std::set<std::pair<bool, bool>> quadrants;
  std::vector<int> colours;
  for (const auto [square, piece] : placement) {
    if (problem.bishops != Bishops::any && piece == Piece::bishop) colours.push_back((square.row + square.column) % 2);
    if (!problem.quadrants || piece != Piece::queen) continue;
    if (!quadrants.emplace(2 * square.row < problem.size.rows, 2 * square.column < problem.size.columns).second)
      return true;
  }
  if (colours.size() == 2 && (colours[0] == colours[1]) != (problem.bishops == Bishops::same)) return true;
  return problem.independent && !attacking_pairs(problem.size, placement, problem.attack, problem.where).empty();
}

std::optional<int> score_if_legal(const DominateProblem& problem, const Placement& placement) {
  WideSquareSet vacant = wide_allowed_squares(problem.size, problem.where);
  std::vector<Piece> pieces;
  for (const auto [square, piece] : placement) {
    if (!problem.size.contains(square) || !vacant.contains(square)) return std::nullopt;
    vacant.erase(square);
    pieces.push_back(piece);
  }
  const auto is_there = [&](PlacedPiece placed) { return std::ranges::count(placement, placed) == 1; };
  if (!std::ranges::is_permutation(pieces, problem.pieces) || !std::ranges::all_of(problem.where.place, is_there) ||
      breaks_a_rule(problem, placement) ||
      (problem.connected && !is_connected(problem.size, placement, problem.attack, problem.where))) {
    return std::nullopt;
  }
  return score_of(problem, placement);
}

PlacementTally::PlacementTally(const DominateProblem& problem, const Goal& goal, int bound)
    : problem_(problem), goal_(goal), group_(symmetries_of(problem)), tally_{bound} {}

void PlacementTally::add(const Placement& placement, Count weight) {
  const int score = score_of(problem_, placement);
  if (score > tally_.bound || !score_if_legal(problem_, placement)) return;
  if (goal_.kind == Goal::Kind::best) tally_.tighten(score);
  Bucket& bucket = tally_.by_score[score];
  bucket.weight += weight;
  bucket.stabilised += weight * stabiliser_size(placement, group_, problem_.size);
  std::set<Placement>& boards = boards_[score];
  boards.insert(canonical(placement, group_, problem_.size));
  if (boards.size() > goal_.boards) boards.erase(std::prev(boards.end()));
}

Tally PlacementTally::take() {
  for (auto& [score, bucket] : tally_.by_score) bucket.boards.assign_range(boards_[score]);
  return std::move(tally_);
}

double count_placements(const DominateProblem& problem) {
  const std::vector<Piece> pieces = free_pieces(problem);
  const auto squares = static_cast<double>(free_squares(problem).size());
  double placements = 1;
  for (int i = 0, alike = 0; i < std::ssize(pieces); ++i) {
    alike = i > 0 && pieces[i] == pieces[i - 1] ? alike + 1 : 1;
    placements = std::min(1e100, placements * (squares - i) / alike);
  }
  return placements;
}

double guess_seconds(const DominateProblem& problem) { return 2e-6 * count_placements(problem); }

std::unique_ptr<Search> make_dominate_search(const DominateProblem& problem, const Goal& goal) {
  return std::make_unique<BruteForceSearch>(problem, goal);
}

}  // namespace queens::reference
