// Turns a problem's searches into a checked count.
#include "queens/count.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/jobs/jobs.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/published_counts.hpp"
#include "host/run/runner.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

Job checked_job(std::span<const CountProblem> problems, const RunOptions& options) {
  std::vector<CountProblem> all;
  for (const CountProblem& problem : problems) {
    if (problem.method == CountMethod::reference && options.backend == Backend::gpu) {
      throw InputError("the reference method runs on the CPU only");
    }
    require_method_applies(all.emplace_back(checked(problem)));
  }
  return count_job(all);
}

// The reference takes one thread, unless it is given more.
RunOptions options_for(std::span<const CountProblem> problems, RunOptions options) {
  const auto by_reference = [](const CountProblem& problem) { return problem.method == CountMethod::reference; };
  if (options.threads == 0 && std::ranges::all_of(problems, by_reference)) options.threads = 1;
  return options;
}

Count divide_exactly(Count total, Count divisor, const Puzzle& puzzle) {
  if (total % divisor != 0) {
    throw Mismatch(fmt::format("{}: the weighted total {} should be a multiple of {}", puzzle.label(), to_string(total),
                               to_string(divisor)));
  }
  return total / divisor;
}

CountResult answer(const CountProblem& problem, const Question& question, const Recipe& recipe, Executor& executor) {
  const Puzzle puzzle = puzzle_of(problem);
  require_method(recipe.searches.at(0), name_of(problem.method), puzzle.label());
  CountResult result{.problem = problem, .complete = true};
  result.problem.method = count_method_named(recipe.searches[0].engine);
  Count solutions = 0;
  // By Burnside's lemma the classes are the mean, over the group, of the solutions that each symmetry keeps.
  Count kept_in_all = 0;
  for (std::size_t index = 0; index < recipe.searches.size(); ++index) {
    const Symmetry symmetry = recipe.searches[index].symmetry;
    const auto search = make_search(problem, recipe.searches[index]);
    const Outcome outcome = executor.run(*search, {question, index}, {});
    result.report.add(outcome.report);
    result.complete = result.complete && outcome.complete;
    if (!outcome.complete) continue;
    const Count kept = divide_exactly(outcome.tally.weight(), search->outline().denominator, puzzle);
    if (symmetry == Symmetry::identity) {
      check_published(puzzle, Quantity::solutions, kept);
      solutions = kept;
    }
    if (symmetry == Symmetry::half_turn) check_published(puzzle, Quantity::kept_by_half_turn, kept);
    if (symmetry == Symmetry::quarter_turn) check_published(puzzle, Quantity::kept_by_quarter_turn, kept);
    if (result.problem.method == CountMethod::reference) {
      // The reference tries every symmetry on each solution.
      for (const auto& [score, bucket] : outcome.tally.by_score) kept_in_all += bucket.stabilised;
    } else {
      // A quarter turn either way keeps the same solutions.
      kept_in_all += symmetry == Symmetry::quarter_turn ? 2 * kept : kept;
    }
  }
  if (!result.complete) return result;
  result.solutions = solutions;
  result.remark = remark_on_solutions(puzzle, solutions);
  if (problem.unique) {
    result.classes = divide_exactly(kept_in_all, puzzle.group.order(), puzzle);
    check_published(puzzle, Quantity::classes, *result.classes);
  }
  return result;
}

}  // namespace

void require_method(const SearchRecipe& search, std::string_view method, const std::string& label) {
  if (method == "auto" || method == search.engine) return;
  throw InputError(
      fmt::format("{}: the journal's work is by the method {}, so {} cannot use it; leave the method out, or "
                  "give another journal",
                  label, search.engine, method));
}

void pose_count(const Job& job, Executor& executor, const std::function<void(const CountResult&)>& on_result,
                const Tuning& tuning) {
  const std::vector<CountProblem> problems = count_problems(job);
  for (Question question; question.problem < problems.size(); ++question.problem) {
    const CountProblem& problem = problems[question.problem];
    const Recipe recipe = executor.recipe(question, [&] { return plan(problem, tuning, executor.poll()); });
    on_result(answer(problem, question, recipe, executor));
  }
}

void count(std::span<const CountProblem> problems, const std::function<void(const CountResult&)>& on_result,
           const RunOptions& options) {
  const Job job = checked_job(problems, options);
  Runner runner(options_for(problems, options), job);
  pose_count(job, runner, on_result);
  runner.finish();
}

CountResult count(const CountProblem& problem, const RunOptions& options) {
  CountResult only;
  count({&problem, 1}, [&](const CountResult& result) { only = result; }, options);
  return only;
}

Estimate estimate(std::span<const CountProblem> problems, const RunOptions& options) {
  const Job job = checked_job(problems, options);
  Runner runner(options_for(problems, options), job);
  Estimate total;
  for (const CountProblem& problem : count_problems(job)) {
    for (const SearchRecipe& search : plan(problem, {}, runner.estimate_poll()).searches) {
      total = total + runner.estimate(*make_search(problem, search));
    }
  }
  return total;
}

Estimate estimate(const CountProblem& problem, const RunOptions& options) { return estimate({&problem, 1}, options); }

}  // namespace queens
