// A local search finds a witness, whose score bounds the search. Then each bound that is worth trying gets the engine
// with the best guess.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engines/lines/witness.hpp"
#include "host/engines/squares/cover_search.hpp"
#include "host/engines/squares/local_search.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/assert.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/reference/dominate.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

class DominatePlanner {
 public:
  DominatePlanner(const DominateProblem& problem, const Tuning& tuning, const Poll& poll)
      : problem_(problem), tuning_(tuning), poll_(poll) {
    QUEENS_ASSERT(fits(problem));
    for (const Engine<DominateProblem>& engine : engines_for(problem)) {
      if (may_use(engine)) options_.push_back({engine.name, engine.divider(problem, tuning, poll)});
    }
    QUEENS_ASSERT(!options_.empty());
  }

  Recipe plan() {
    if (!counts_all()) find_witness(/*quick=*/false);
    Recipe recipe{.witness = witness_};
    for (const int bound : bounds()) {
      const Option& chosen = *choose(bound).option;
      SearchRecipe search{std::string(chosen.engine), goal_for(bound)};
      search.division = chosen.divider->divide(search);
      recipe.searches.insert(recipe.searches.begin(), std::move(search));
    }
    return recipe;
  }

  bool finds_witness() {
    find_witness(/*quick=*/false);
    return witness_.has_value();
  }

  double guess_seconds() {
    if (!counts_all()) find_witness(/*quick=*/true);
    // Cells that will take far longer than this need only a rough order, and sampling them well would take minutes.
    constexpr double long_seconds = 1;
    return loosest_bound() < 0 ? 0 : choose(loosest_bound(), long_seconds).seconds;
  }

 private:
  struct Option {
    std::string_view engine;
    std::unique_ptr<Divider> divider;
  };
  struct Choice {
    const Option* option = nullptr;
    double seconds = INFINITY;
  };

  bool may_use(const Engine<DominateProblem>& engine) const {
    // With no piece at all there is one placement, which `squares` finds at once where it applies.
    if (problem_.pieces.empty() && problem_.method != DominateMethod::reference)
      return engine.name == (engine_named(problem_, "squares").why_not(problem_) ? "lines" : "squares");
    if (problem_.method != DominateMethod::automatic) return engine.name == name_of(problem_.method);
    return engine.name != "reference" && !engine.why_not(problem_);
  }

  Choice choose(int bound, double of_interest = INFINITY) {
    Choice best;
    for (const Option& option : options_) {
      if (best.seconds < tuning_.negligible_seconds) break;
      const double seconds = option.divider->guess(bound, std::min(best.seconds, of_interest));
      if (best.option == nullptr || seconds < best.seconds) best = {&option, seconds};
    }
    return best;
  }

  bool counts_all() const { return problem_.max_safe && !problem_.first; }

  // With `first`, the witness is an answer already, and only something better is of interest.
  int loosest_bound() const {
    if (witness_) return witness_->score - (problem_.first ? 1 : 0);
    return std::min(area_of(problem_.size), problem_.max_safe.value_or(area_of(problem_.size)));
  }

  // Rooks leave safe every square whose row and column hold none of them.
  int least_score() const {
    const auto rooks = static_cast<int>(std::ranges::count(problem_.pieces, Piece::rook));
    const bool applies = rooks == std::ssize(problem_.pieces) && problem_.method == DominateMethod::automatic &&
                         !problem_.most && problem_.where.wall.empty() && !problem_.where.cover;
    return applies && rooks > 0 ? std::max(0, problem_.size.rows - rooks) * std::max(0, problem_.size.columns - rooks)
                                : 0;
  }

  Goal goal_for(int bound) const {
    if (counts_all()) return {Goal::Kind::all, bound, problem_.show};
    if (!problem_.first) return {Goal::Kind::best, bound, problem_.show};
    return {bound == 0 ? Goal::Kind::first : Goal::Kind::best, bound, 1};
  }

  // The loosest first. A local search often misses the best by a few squares, and each can double the time that `lines`
  // takes. So much tighter bounds are worth trying before it, at a small cost if they find nothing.
  std::vector<int> bounds() {
    const int loosest = loosest_bound();
    if (loosest < least_score()) return {};
    std::vector<int> all{loosest};
    // `prices` takes no other bound, and is far the quickest there.
    if (!counts_all() && loosest > 0 && options_[0].engine == "prices") return {loosest, 0};
    if (counts_all() || options_[0].engine != "lines") return all;
    double seconds = choose(loosest).seconds;
    for (int bound = loosest - 1; bound >= 0 && seconds >= tuning_.bound_ratio * tuning_.negligible_seconds; --bound) {
      const double tighter = options_[0].divider->guess(bound, INFINITY);
      if (tighter * tuning_.bound_ratio >= seconds) continue;
      all.push_back(bound);
      seconds = tighter;
    }
    return all;
  }

  void consider(const Placement& placement) {
    const std::optional<int> score = reference::score_if_legal(problem_, placement);
    if (!score) throw Mismatch(search_label(problem_) + ": the local search gave a placement that breaks the rules");
    if (*score <= problem_.max_safe.value_or(*score)) witness_ = {placement, *score};
  }

  // Where `lines` would take a while to find that no square need be safe, its own short cut is far the best.
  void try_alternate_lines() {
    if (options_[0].engine != "lines") return;
    const double seconds = options_[0].divider->guess(0, INFINITY);
    if (seconds < tuning_.lines.least_seconds_for_short_cut) return;
    const double nodes =
        std::min(seconds * tuning_.lines.short_cut_nodes_per_second, tuning_.lines.most_short_cut_nodes);
    if (const auto found = lines::find_witness(for_lines(problem_), 0, static_cast<u64>(nodes), poll_))
      consider(*found);
  }

  // Kings and knights fall into patterns that the usual local search cannot leave.
  void try_for_cover(const squares::Tables& tables) {
    if (options_[0].engine != "prices") return;
    const double seconds = std::min(tuning_.cover_share * choose(0).seconds, tuning_.most_cover_seconds);
    if (const auto found = squares::find_cover(tables, seconds, poll_)) consider(*found);
  }

  // Doubles its effort until that is a small share of the search that its best placement would leave to do.
  void find_witness(bool quick) {
    if (problem_.method == DominateMethod::reference || loosest_bound() < least_score()) return;
    if (!quick) try_alternate_lines();
    if (witness_) return;
    if (engine_named(problem_, "squares").why_not(problem_)) {
      if (const auto greedy = lines::place_greedily(for_lines(problem_), poll_)) consider(*greedy);
      return;
    }
    const squares::Tables tables(problem_);
    if (!quick) try_for_cover(tables);
    if (witness_) return;
    squares::LocalSearch search(tables, tuning_.squares);
    double spent = 0;
    for (int moves = 128;; moves *= 2) {
      search.run(moves, 0, poll_);
      spent += moves * search.seconds_per_move();
      if (search.best()) consider(*search.best());
      if (quick || (witness_ && witness_->score == least_score()) || spent > tuning_.most_witness_seconds) return;
      if (spent > tuning_.witness_share * choose(std::max(0, loosest_bound() - tuning_.usual_miss)).seconds) return;
    }
  }

  const DominateProblem& problem_;
  const Tuning& tuning_;
  const Poll& poll_;
  std::vector<Option> options_;
  std::optional<Witness> witness_;
};

}  // namespace

Recipe plan(const DominateProblem& problem, const Tuning& tuning, const Poll& poll) {
  return DominatePlanner(problem, tuning, poll).plan();
}

bool finds_witness(const DominateProblem& problem, const Tuning& tuning, const Poll& poll) {
  return DominatePlanner(problem, tuning, poll).finds_witness();
}

double guess_seconds(const DominateProblem& problem, const Tuning& tuning, const Poll& poll) {
  return DominatePlanner(problem, tuning, poll).guess_seconds();
}

void require_method_applies(const DominateProblem& problem) {
  const auto why_not = [&](std::string_view name) { return engine_named(problem, name).why_not(problem); };
  if (why_not("lines") && why_not("squares")) {
    throw InputError(fmt::format("no method applies: not squares, since {}, nor lines, since {}", *why_not("squares"),
                                 *why_not("lines")));
  }
  if (problem.method == DominateMethod::automatic) return;
  if (problem.method == DominateMethod::prices && problem.max_safe.value_or(problem.pieces.empty() ? 0 : 1) != 0) {
    throw InputError("`method` prices finds only placements with no safe square; give `max_safe` 0");
  }
  if (const auto why = why_not(name_of(problem.method))) {
    throw InputError(fmt::format("`method` {} does not apply, since {}; use `method` {}", name_of(problem.method), *why,
                                 why_not("squares") ? "lines" : "squares"));
  }
}

}  // namespace queens
