#include "host/jobs/dominate_planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/engines/lines/lines.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/reference/dominate.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

constexpr double negligible_seconds = 0.002;  // about what it costs to sample the other engine's tree
constexpr double witness_share = 0.03;        // of the search that follows
constexpr double most_witness_seconds = 0.3;
constexpr double hopeless_ratio = 20;
constexpr int usual_miss = 3;  // safe squares, by which a short local search falls short of the best
constexpr double rung_ratio = 10;

lines::Problem for_lines(const DominateProblem& problem) {
  const auto queens = std::max({problem.pieces.size(), problem.where.place.size(), size_t{1}});
  return {problem.size, static_cast<int>(queens), problem.independent, problem.attack.total, problem.where};
}

std::optional<std::string> why_not_lines(const DominateProblem& problem) {
  const auto is_queen = [](Piece piece) { return piece == Piece::queen; };
  const bool queens_only =
      (problem.pieces.empty() ? is_queen(problem.piece) : std::ranges::all_of(problem.pieces, is_queen)) &&
      std::ranges::all_of(problem.where.place, is_queen, &PlacedPiece::piece);
  if (!queens_only) return "it takes only queens";
  if (problem.attack.torus) return "it does not take --torus";
  if (problem.most) return "it does not take --most";
  if (problem.quadrants) return "it does not take --quadrants";
  return lines::why_not(for_lines(problem));
}

}  // namespace

void require_method_applies(const DominateProblem& problem) {
  if (problem.method != DominateMethod::lines) return;
  if (const auto why = why_not_lines(problem)) {
    throw InputError(fmt::format("--method lines does not apply, since {}; use --method squares", *why));
  }
}

squares::Engine& Strategy::engine() { return engine_ ? *engine_ : engine_.emplace(problem_); }

Strategy::Choice Strategy::choose(int bound) {
  if (problem_.method == DominateMethod::reference)
    return {DominateMethod::reference, reference::guess_seconds(problem_)};
  const bool lines_apply =
      problem_.method != DominateMethod::squares && !problem_.pieces.empty() && !why_not_lines(problem_);
  if (!lines_apply) {
    require_method_applies(problem_);
    return {DominateMethod::squares, engine().guess_seconds(bound)};
  }
  const Choice by_lines{DominateMethod::lines, lines::guess_seconds(for_lines(problem_), bound)};
  if (problem_.method == DominateMethod::lines || by_lines.seconds < negligible_seconds) return by_lines;
  if (squares::Tree::rough_seconds(engine().tables(), bound) > hopeless_ratio * by_lines.seconds) return by_lines;
  const Choice by_squares{DominateMethod::squares, engine().guess_seconds(bound)};
  return by_squares.seconds < by_lines.seconds ? by_squares : by_lines;
}

std::unique_ptr<Search> Strategy::make_search(const Goal& goal) {
  const DominateMethod chosen = method(goal.bound);
  if (chosen == DominateMethod::reference) return reference::make_dominate_search(problem_, goal);
  if (chosen == DominateMethod::lines) return lines::make_search(for_lines(problem_), goal);
  return engine().make_search(goal);
}

// With `first`, the witness is an answer already, and only something better is of interest.
int Strategy::loosest_bound() const {
  if (witness_) return witness_->score - (problem_.first ? 1 : 0);
  return std::min(area_of(problem_.size), problem_.max_safe.value_or(area_of(problem_.size)));
}

// Doubles its effort until that is a small share of the search that its best placement would leave to do.
void Strategy::find_witness(bool quick) {
  squares::LocalSearch search(engine().tables());
  double spent = 0;
  for (int moves = 128;; moves *= 2) {
    search.run(moves, 0);
    spent += moves * search.seconds_per_move();
    if (search.best()) {
      const std::optional<int> score = reference::score_if_legal(problem_, *search.best());
      if (!score) throw Mismatch(search_label(problem_) + ": the local search gave a placement that breaks the rules");
      if (*score <= problem_.max_safe.value_or(*score)) witness_ = {*search.best(), *score};
    }
    if (quick || (witness_ && witness_->score == 0) || spent > most_witness_seconds) return;
    if (spent > witness_share * guess_seconds(std::max(0, loosest_bound() - usual_miss))) return;
  }
}

std::vector<Goal> Strategy::goals(bool quick) {
  if (problem_.max_safe && !problem_.first) return {{Goal::Kind::all, loosest_bound(), problem_.show}};
  if (problem_.method != DominateMethod::reference) find_witness(quick);
  std::vector<Goal> goals;
  double seconds = 0;
  for (int bound = loosest_bound(); bound >= 0; --bound) {
    // A local search often misses the best by a few squares, and each can double the time that `lines` takes. So much
    // tighter bounds are tried first, at a small cost if they find nothing.
    if (goals.empty()) {
      seconds = guess_seconds(bound);
    } else if (const double tighter = lines::guess_seconds(for_lines(problem_), bound);
               tighter * rung_ratio < seconds) {
      seconds = tighter;
    } else {
      continue;
    }
    const bool any_will_do = problem_.first && bound == 0;
    goals.push_back({any_will_do ? Goal::Kind::first : Goal::Kind::best, bound, problem_.first ? 1 : problem_.show});
    if (seconds < rung_ratio * negligible_seconds || problem_.method == DominateMethod::squares ||
        problem_.method == DominateMethod::reference || why_not_lines(problem_)) {
      break;
    }
  }
  std::ranges::reverse(goals);
  return goals;
}

}  // namespace queens
