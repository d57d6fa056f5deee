#include <fmt/format.h>

#include <cmath>

#include "host/jobs/planner.hpp"
#include "host/model/count_problem.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

std::string_view choose_engine(const CountProblem& problem, const Tuning& tuning, const Poll& poll) {
  if (problem.method != CountMethod::automatic) return name_of(problem.method);
  const auto applies = [&](std::string_view name) { return !engine_named(problem, name).why_not(problem); };
  const auto guess = [&](std::string_view name) {
    poll();
    return engine_named(problem, name).divider(problem, tuning, poll)->guess(0, INFINITY);
  };
  if (!applies("backtrack")) return "cliques";
  if (applies("torus") && problem.size.rows >= tuning.torus.least_side) return "torus";
  if (!applies("split") || problem.where.place.size() >= tuning.placed_for_backtracking) return "backtrack";
  if (problem.where.empty() || problem.size.rows <= tuning.side_always_split) return "split";
  // On a large board the split's guess alone takes a tenth of a second.
  const double quick = (problem.size.rows > tuning.side_quick_to_guess ? 500 : 10) * tuning.negligible_seconds;
  const double by_backtracking = guess("backtrack");
  return by_backtracking < quick || by_backtracking < guess("split") ? "backtrack" : "split";
}

}  // namespace

std::string theorem_against(const CountProblem& problem) {
  const int side = problem.size.rows;
  const bool is_full_torus = problem.torus && is_plain(problem) && problem.queens == side;
  const bool applies = problem.method == CountMethod::automatic && is_full_torus && (side % 2 == 0 || side % 3 == 0);
  return applies ? "Pólya's theorem of 1918" : "";
}

Recipe plan(const CountProblem& problem, const Tuning& tuning, const Poll& poll) {
  Recipe recipe;
  const auto add = [&](std::string_view engine, Symmetry symmetry) {
    SearchRecipe search{.engine = std::string(engine), .symmetry = symmetry};
    search.division = engine_named(problem, engine).divider(problem, tuning, poll)->divide(search);
    recipe.searches.push_back(std::move(search));
  };
  if (!theorem_against(problem).empty()) return recipe;
  const std::string_view engine = choose_engine(problem, tuning, poll);
  add(engine, Symmetry::identity);
  // The reference tries every symmetry on each solution.
  if (!problem.unique || problem.method == CountMethod::reference) return recipe;
  const std::string_view for_symmetries = is_plain(problem) && engine != "cliques" ? "backtrack" : "cliques";
  for (const Symmetry symmetry : symmetries_to_count(problem)) add(for_symmetries, symmetry);
  return recipe;
}

void require_method_applies(const CountProblem& problem) {
  if (problem.method == CountMethod::automatic) return;
  if (const auto why = engine_named(problem, name_of(problem.method)).why_not(problem)) {
    throw InputError(fmt::format("the {} method {}", name_of(problem.method), *why));
  }
}

}  // namespace queens
