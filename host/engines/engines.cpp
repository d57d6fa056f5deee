#include "host/engines/engines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engines/divisions.hpp"
#include "host/engines/semi/semi.hpp"
#include "host/engines/squares/sampler.hpp"
#include "host/engines/squares/squares.hpp"
#include "host/model/assert.hpp"
#include "host/model/count_problem.hpp"
#include "host/reference/count.hpp"
#include "host/reference/dominate.hpp"
#include "host/reference/peaceful.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

template <class Problem>
struct DividerOf : Divider {
  DividerOf(const Problem& posed, const Tuning& constants, const Poll& polled)
      : problem(posed), tuning(constants), poll(polled) {}
  static std::optional<std::string> why_not(const Problem& /*problem*/) { return {}; }

  const Problem& problem;
  const Tuning& tuning;
  const Poll& poll;
};

struct Split final : DividerOf<CountProblem> {
  using DividerOf::DividerOf;
  static std::optional<std::string> why_not(const CountProblem& posed) {
    if (!is_puzzle(posed) || posed.piece == Piece::amazon || posed.symmetry != Rotation::none)
      return "takes only queens and semi-queens, with no `wall` or `symmetry`";
    const Puzzle puzzle = puzzle_of(posed);
    if (!puzzle.is_full() || puzzle.torus) return "needs N queens on a flat N x N board, not " + puzzle.label();
    if (is_plain(posed) || (posed.size.rows <= semi::longest_side && posed.variant == 0)) return {};
    return fmt::format("takes semi-queens on boards with sides up to {}, and with no `variant`", semi::longest_side);
  }
  double guess(int /*bound*/, double /*to_beat*/) override {
    if (!is_plain(problem)) return semi::guess_seconds(problem.size.rows);
    return split::make_search(for_split(problem), split::divide(for_split(problem), tuning.split))
        ->outline()
        .cpu_seconds;
  }
  std::string divide(const SearchRecipe& /*search*/) override {
    return is_plain(problem) ? division_text(split::divide(for_split(problem), tuning.split)) : "{}";
  }
  static std::unique_ptr<Search> make(const CountProblem& posed, const SearchRecipe& recipe) {
    if (!is_plain(posed)) {
      if (recipe.division != "{}") throw InputError("a stored recipe needs a newer version of queens");
      return semi::make_search(puzzle_of(posed));
    }
    return split::make_search(for_split(posed), division_from<split::Division>(recipe.division));
  }
};

struct Backtrack final : DividerOf<CountProblem> {
  using DividerOf::DividerOf;
  static std::optional<std::string> why_not(const CountProblem& posed) {
    if (!is_puzzle(posed)) return "takes only queens, semi-queens, and amazons on a flat board, with no `wall`";
    if (posed.symmetry == Rotation::none) return {};
    if (!is_plain(posed)) return "takes a `symmetry` only for queens";
    if (posed.queens > 1 && symmetries_of(posed).contains(symmetry_of(posed.symmetry))) return {};
    return "takes a `symmetry` only if that keeps the problem, and for two queens or more";
  }
  // Beside the problem's own rotation there can only be another, and a quarter turn keeps what both do.
  static Symmetry joined(const CountProblem& posed, Symmetry symmetry) {
    return posed.symmetry == Rotation::none || symmetry == Symmetry::quarter_turn ? symmetry
                                                                                  : symmetry_of(posed.symmetry);
  }
  double guess(int /*bound*/, double /*to_beat*/) override {
    return backtrack::guess_seconds(puzzle_of(problem),
                                    backtrack::divide(puzzle_of(problem), Symmetry::identity, tuning.backtrack));
  }
  std::string divide(const SearchRecipe& search) override {
    return division_text(backtrack::divide(puzzle_of(problem), joined(problem, search.symmetry), tuning.backtrack));
  }
  static std::unique_ptr<Search> make(const CountProblem& posed, const SearchRecipe& recipe) {
    return backtrack::make_search(puzzle_of(posed), joined(posed, recipe.symmetry),
                                  division_from<backtrack::Division>(recipe.division));
  }
};

struct Torus final : DividerOf<CountProblem> {
  using DividerOf::DividerOf;
  static std::optional<std::string> why_not(const CountProblem& posed) {
    const bool is_full = is_plain(posed) && posed.torus && posed.queens == posed.size.rows;
    if (!is_full || !puzzle_of(posed).is_unrestricted() || posed.symmetry != Rotation::none)
      return "needs N queens on an N x N `torus`, with no other rule";
    if (!torus::takes(posed.size.rows)) return "needs a side of 5 or more, which neither 2 nor 3 divides";
    return {};
  }
  double guess(int /*bound*/, double /*to_beat*/) override { return torus::guess_seconds(problem.size.rows); }
  std::string divide(const SearchRecipe& /*search*/) override {
    return division_text(torus::divide(problem.size.rows, tuning.torus));
  }
  static std::unique_ptr<Search> make(const CountProblem& posed, const SearchRecipe& recipe) {
    return torus::make_search(posed.size.rows, division_from<torus::Division>(recipe.division));
  }
};

struct Cliques final : DividerOf<CountProblem> {
  using DividerOf::DividerOf;
  double guess(int /*bound*/, double /*to_beat*/) override { return cliques::guess_seconds(problem, tuning.cliques); }
  std::string divide(const SearchRecipe& search) override {
    return division_text(cliques::divide(problem, search.symmetry, tuning.cliques));
  }
  static std::unique_ptr<Search> make(const CountProblem& posed, const SearchRecipe& recipe) {
    return cliques::make_search(posed, recipe.symmetry, division_from<cliques::Division>(recipe.division));
  }
};

struct Lines final : DividerOf<DominateProblem> {
  using DividerOf::DividerOf;
  static std::optional<std::string> why_not(const DominateProblem& posed) {
    const auto is_queen = [](Piece piece) { return piece == Piece::queen; };
    const bool queens_only =
        (posed.pieces.empty() ? is_queen(posed.piece) : std::ranges::all_of(posed.pieces, is_queen)) &&
        std::ranges::all_of(posed.where.place, is_queen, &PlacedPiece::piece);
    if (!queens_only) return "it takes only queens";
    if (posed.attack.torus) return "it does not take `torus`";
    if (posed.connected) return "it does not take `connected`";
    if (!posed.where.wall.empty() || posed.where.cover) return "it does not take `wall` or `cover`";
    if (posed.most) return "it does not take `most`";
    if (posed.quadrants) return "it does not take `quadrants`";
    return lines::why_not(for_lines(posed));
  }
  double guess(int bound, double /*to_beat*/) override { return lines::guess_seconds(for_lines(problem), bound); }
  std::string divide(const SearchRecipe& search) override {
    return division_text(lines::divide(for_lines(problem), search.goal, tuning.lines));
  }
  static std::unique_ptr<Search> make(const DominateProblem& posed, const SearchRecipe& recipe) {
    return lines::make_search(for_lines(posed), recipe.goal, division_from<lines::Division>(recipe.division));
  }
};

struct Prices final : DividerOf<DominateProblem> {
  using DividerOf::DividerOf;
  static constexpr auto why_not = prices::why_not;
  double guess(int bound, double /*to_beat*/) override {
    if (bound > 0) return std::numeric_limits<double>::infinity();
    if (!seconds_) seconds_ = prices::guess_seconds(problem, tuning.prices, poll);
    return *seconds_;
  }
  std::string divide(const SearchRecipe& /*search*/) override {
    return division_text(prices::divide(problem, tuning.prices, poll));
  }
  static std::unique_ptr<Search> make(const DominateProblem& posed, const SearchRecipe& recipe) {
    return prices::make_search(posed, recipe.goal, division_from<prices::Division>(recipe.division));
  }

 private:
  std::optional<double> seconds_;
};

std::optional<std::string> why_too_large(const DominateProblem& posed) {
  if (std::max(posed.size.rows, posed.size.columns) <= max_side) return {};
  return fmt::format("it takes boards with sides up to {}", max_side);
}

struct Squares final : DividerOf<DominateProblem> {
  using DividerOf::DividerOf;
  static constexpr auto why_not = why_too_large;
  double guess(int bound, double to_beat) override {
    if (std::isinf(to_beat) || (sampler_ && sampler_->bound() == bound)) return sampler(bound).seconds();
    const double rough = squares::Sampler::rough_seconds(tables(), bound, tuning.squares, poll);
    return rough > tuning.hopeless_ratio * to_beat ? rough : sampler(bound).seconds();
  }
  std::string divide(const SearchRecipe& search) override {
    squares::Division division = sampler(search.goal.bound).divide();
    division.anchored = may_anchor(problem);
    return division_text(division);
  }
  static std::unique_ptr<Search> make(const DominateProblem& posed, const SearchRecipe& recipe) {
    const auto division = division_from<squares::Division>(recipe.division);
    return squares::make_search(division.anchored ? anchored(posed) : posed, recipe.goal, division);
  }

 private:
  // A translation takes any piece of a placement to the centre, and keeps its score. Classes would not be kept.
  static bool may_anchor(const DominateProblem& posed) {
    return posed.first && posed.attack.torus && posed.where.empty() && !posed.pieces.empty() && !posed.quadrants &&
           posed.bishops == Bishops::any;
  }
  static DominateProblem anchored(DominateProblem posed) {
    QUEENS_ASSERT(may_anchor(posed));
    posed.where.place = {{{posed.size.rows / 2, posed.size.columns / 2}, posed.pieces.front()}};
    return posed;
  }

  const squares::Tables& tables() {
    return tables_ ? *tables_ : tables_.emplace(may_anchor(problem) ? anchored(problem) : problem);
  }
  const squares::Sampler& sampler(int bound) {
    if (!sampler_ || sampler_->bound() != bound) sampler_.emplace(tables(), bound, tuning.squares, poll);
    return *sampler_;
  }

  std::optional<squares::Tables> tables_;
  std::optional<squares::Sampler> sampler_;
};

// The references have one division each, which is never tuned.
struct CountReference final : DividerOf<CountProblem> {
  using DividerOf::DividerOf;
  double guess(int /*bound*/, double /*to_beat*/) override { return std::numeric_limits<double>::infinity(); }
  std::string divide(const SearchRecipe& /*search*/) override { return "{}"; }
  static std::unique_ptr<Search> make(const CountProblem& posed, const SearchRecipe& /*recipe*/) {
    if (!is_plain(posed) || posed.symmetry != Rotation::none) return reference::make_peaceful_search(posed);
    return reference::make_count_search(puzzle_of(posed), posed.unique);
  }
};

struct DominateReference final : DividerOf<DominateProblem> {
  using DividerOf::DividerOf;
  static constexpr auto why_not = why_too_large;
  double guess(int /*bound*/, double /*to_beat*/) override { return reference::guess_seconds(problem); }
  std::string divide(const SearchRecipe& /*search*/) override { return "{}"; }
  static std::unique_ptr<Search> make(const DominateProblem& posed, const SearchRecipe& recipe) {
    return reference::make_dominate_search(posed, recipe.goal);
  }
};

template <class Adapter, class Problem>
constexpr Engine<Problem> entry(std::string_view name) {
  const auto divider = [](const Problem& problem, const Tuning& tuning, const Poll& poll) -> std::unique_ptr<Divider> {
    return std::make_unique<Adapter>(problem, tuning, poll);
  };
  return {name, Adapter::why_not, divider, Adapter::make};
}

constexpr std::array count_engines{entry<Split, CountProblem>("split"), entry<Backtrack, CountProblem>("backtrack"),
                                   entry<Torus, CountProblem>("torus"), entry<Cliques, CountProblem>("cliques"),
                                   entry<CountReference, CountProblem>("reference")};
constexpr std::array dominate_engines{entry<Lines, DominateProblem>("lines"), entry<Prices, DominateProblem>("prices"),
                                      entry<Squares, DominateProblem>("squares"),
                                      entry<DominateReference, DominateProblem>("reference")};

}  // namespace

std::span<const Engine<CountProblem>> engines_for(const CountProblem& /*problem*/) { return count_engines; }
std::span<const Engine<DominateProblem>> engines_for(const DominateProblem& /*problem*/) { return dominate_engines; }

void fail_for_lack_of_engine(std::string_view name) {
  throw InputError(fmt::format("a stored recipe needs the engine '{}', and so a newer version of queens", name));
}

split::Problem for_split(const CountProblem& problem) {
  return {problem.size.rows, puzzle_of(problem).usable(), problem.variant};
}

lines::Problem for_lines(const DominateProblem& problem) {
  const auto queens = std::max(problem.pieces.size(), problem.where.place.size());
  return {problem.size, static_cast<int>(queens), problem.independent, problem.attack.total, problem.where};
}

}  // namespace queens
