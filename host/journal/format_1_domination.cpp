// How version 0.1.0 planned domination. The local search and the sampling of the `squares` tree are shared with today's
// planner, under the constants of that time. The tests pin what they give: to change their logic, or the order in which
// `squares` branches, first copy the old logic here.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engines/divisions.hpp"
#include "host/engines/squares/local_search.hpp"
#include "host/engines/squares/sampler.hpp"
#include "host/journal/format_1_plans.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/where.hpp"
#include "host/reference/dominate.hpp"
#include "queens/notation.hpp"

namespace queens::format_1 {
namespace {

constexpr squares::Tuning squares_tuning{.rough_sample_width = 24,
                                         .first_sample_width = 128,
                                         .second_sample_width = 1024,
                                         .worth_a_second_sample = 1e6,
                                         .unit_sample_width = 8,
                                         .nodes_per_sample = 4000,
                                         .most_samples = 32768,
                                         .smallest_divided = 10'000,
                                         .largest_part = 4e6,
                                         .wanted_parts = 512,
                                         .node_cost = 60,
                                         .words_per_nanosecond = 32,
                                         .by_square_cost = 60,
                                         .cooling_stages = 5,
                                         .moves_per_piece = 8,
                                         .move_cost = 300,
                                         .move_square_cost = 3,
                                         .move_word_cost = 4};

class DominationPlanner {
 public:
  DominationPlanner(const DominateProblem& problem, const Poll& poll)
      : problem_(problem), poll_(poll), tables_(problem), queens_(static_cast<int>(problem.pieces.size())) {}

  Migration::Planned plan() {
    Migration::Planned planned;
    for (const Goal& goal : goals()) {
      const auto [engine, seconds] = choose(goal.bound);
      const auto [division, fingerprint] = divide(engine, goal);
      planned.recipe.searches.push_back({engine, goal, division});
      planned.keys.push_back(fingerprint +
                             key_ending(make_search(problem_, planned.recipe.searches.back())->outline()));
    }
    planned.recipe.witness = witness_;
    return planned;
  }

 private:
  bool lines_apply() const {
    return (problem_.method == DominateMethod::automatic || problem_.method == DominateMethod::lines) &&
           std::ranges::count(problem_.pieces, Piece::queen) == queens_ && queens_ >= 1 && queens_ <= 32 &&
           !problem_.attack.torus && !problem_.most && !problem_.quadrants;
  }

  int room(int bound) const {
    const Size size = problem_.size;
    const int side = std::min((size.rows + size.columns) / 2, 2 * std::min(size.rows, size.columns) - 2);
    int root = 24;
    while (root * root < 24 * 24 * (std::min(bound, area_of(size)) + 1)) ++root;
    const int ruled = problem_.attack.total || problem_.independent ? 1 : 0;
    return 20 * (2 * queens_ - side) + root - 24 - 8 * (static_cast<int>(problem_.where.place.size()) + ruled);
  }

  // The base-2 logarithm of the seconds that `lines` took, in twentieths.
  int log_seconds(int with_room) const {
    const auto twentieths = [](int value) {
      const int whole = highest_index(static_cast<u32>(value));
      return 20 * whole + (20 * value >> whole) - 20;
    };
    const int placed = static_cast<int>(problem_.where.place.size());
    const int vacant = allowed_squares(problem_.size, problem_.where).count() - placed;
    int by_placements = -465;
    for (int queen = 0; queen < std::min(queens_ - placed, vacant); ++queen) {
      by_placements += twentieths(vacant - queen) - twentieths(queen + 1);
    }
    return std::min(13 * (problem_.size.rows + problem_.size.columns) / 2 - 274 + 4 * (with_room - 20), by_placements);
  }

  double lines_seconds(int bound) const { return std::exp2(log_seconds(room(bound)) / 20.0); }

  const squares::Sampler& sampler(int bound) {
    if (!sampler_ || sampler_->bound() != bound) sampler_.emplace(tables_, bound, squares_tuning, poll_);
    return *sampler_;
  }

  std::pair<std::string, double> choose(int bound) {
    if (problem_.method == DominateMethod::reference) return {"reference", 0};
    if (!lines_apply()) return {"squares", sampler(bound).seconds()};
    const double by_lines = lines_seconds(bound);
    if (problem_.method == DominateMethod::lines || by_lines < 0.002 ||
        squares::Sampler::rough_seconds(tables_, bound, squares_tuning, poll_) > 20 * by_lines ||
        sampler(bound).seconds() >= by_lines) {
      return {"lines", by_lines};
    }
    return {"squares", sampler(bound).seconds()};
  }

  int loosest_bound() const {
    if (witness_) return witness_->score - (problem_.first ? 1 : 0);
    return std::min(area_of(problem_.size), problem_.max_safe.value_or(area_of(problem_.size)));
  }

  void find_witness() {
    squares::LocalSearch search(tables_, squares_tuning);
    double spent = 0;
    for (int moves = 128;; moves *= 2) {
      search.run(moves, 0, poll_);
      spent += moves * search.seconds_per_move();
      const auto score = search.best() ? reference::score_if_legal(problem_, *search.best()) : std::nullopt;
      if (score && *score <= problem_.max_safe.value_or(*score)) witness_ = {*search.best(), *score};
      if ((witness_ && witness_->score == 0) || spent > 0.3) return;
      if (spent > 0.03 * choose(std::max(0, loosest_bound() - 3)).second) return;
    }
  }

  std::vector<Goal> goals() {
    if (problem_.max_safe && !problem_.first) return {{Goal::Kind::all, loosest_bound(), problem_.show}};
    if (problem_.method != DominateMethod::reference) find_witness();
    std::vector<Goal> all;
    double seconds = 0;
    for (int bound = loosest_bound(); bound >= 0; --bound) {
      if (!all.empty() && lines_seconds(bound) * 10 >= seconds) continue;
      seconds = all.empty() ? choose(bound).second : lines_seconds(bound);
      const Goal::Kind kind = problem_.first && bound == 0 ? Goal::Kind::first : Goal::Kind::best;
      all.insert(all.begin(), {kind, bound, problem_.first ? 1 : problem_.show});
      if (seconds < 10 * 0.002 || !lines_apply()) break;
    }
    return all;
  }

  // The recipe's division, and the search's fingerprint.
  std::pair<std::string, std::string> divide(const std::string& engine, const Goal& goal) {
    if (engine != "lines") {
      return {engine == "squares" ? division_text(sampler(goal.bound).divide()) : "{}",
              fmt::format("{} 1, goal {}, bound {}, boards {}, {}", engine, static_cast<int>(goal.kind), goal.bound,
                          goal.boards, describe(DominateRequest{{problem_}}))};
    }
    const int loose =
        goal.kind == Goal::Kind::best ? std::min(room(goal.bound), std::max(room(0), 40)) : room(goal.bound);
    const int depth = std::clamp(log_seconds(loose) / 20 + (goal.kind == Goal::Kind::first ? 16 : 13), 8, 32);
    std::string fingerprint =
        fmt::format("lines 1 {} queens={} independent={} total={} depth={}", size_name(problem_.size), queens_,
                    problem_.independent, problem_.attack.total, depth);
    if (!problem_.where.empty()) {
      for (const PlacedPiece placed : problem_.where.place)
        fingerprint += ' ' + square_name(placed.square, problem_.size);
      const SquareSet allowed = allowed_squares(problem_.size, problem_.where);
      for (int row = 0; row < problem_.size.rows; ++row) fingerprint += fmt::format("/{:x}", allowed.rows[row]);
    }
    return {division_text(lines::Division{.unit_depth = 20, .depth = depth}), fingerprint};
  }

  const DominateProblem& problem_;
  const Poll& poll_;
  const squares::Tables tables_;
  const int queens_;
  std::optional<squares::Sampler> sampler_;
  std::optional<Witness> witness_;
};

}  // namespace

Migration::Planned plan(const DominateProblem& problem, const Poll& poll) {
  return DominationPlanner(problem, poll).plan();
}

}  // namespace queens::format_1
