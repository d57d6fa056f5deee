// Turns a problem into searches, and their tallies into a checked answer.
#include "queens/count.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/engines/backtrack/backtrack.hpp"
#include "host/engines/split/split.hpp"
#include "host/jobs/count_job.hpp"
#include "host/model/published_counts.hpp"
#include "host/model/puzzle.hpp"
#include "host/model/where.hpp"
#include "host/reference/count.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

constexpr std::array<std::string_view, 4> method_names = {"auto", "split", "backtrack", "reference"};

Puzzle puzzle_of(const CountProblem& problem) { return {problem.size, problem.queens, problem.torus, problem.where}; }

// A placed queen takes a level off the backtracking tree, but only thins the split's lists.
bool backtracking_is_faster(const Puzzle& puzzle) { return puzzle.placed.size() >= 4; }

// Checks the problem, and fills in its defaults.
CountProblem resolved(CountProblem problem) {
  const Puzzle puzzle = puzzle_of(problem);
  const bool splits = puzzle.is_full() && !puzzle.torus;
  problem.queens = puzzle.queens;
  if (problem.variant != 0 && problem.variant != 1) throw InputError("the variant must be 0 or 1");
  if (problem.method == CountMethod::automatic) {
    const bool by_split = problem.variant != 0 || (splits && !backtracking_is_faster(puzzle));
    problem.method = by_split ? CountMethod::split : CountMethod::backtrack;
  }
  if (problem.method == CountMethod::split && !splits) {
    throw InputError(fmt::format("the split method needs N queens on a flat N x N board, not {}", puzzle.label()));
  }
  if (problem.variant != 0 && problem.method != CountMethod::split) {
    throw InputError(
        fmt::format("only the split method has variants, and this count uses {}", name_of(problem.method)));
  }
  return problem;
}

std::vector<CountProblem> resolved(std::span<const CountProblem> problems, const RunOptions& options) {
  std::vector<CountProblem> all;
  for (const CountProblem& problem : problems) {
    if (problem.method == CountMethod::reference && options.backend == Backend::gpu) {
      throw InputError("the reference method runs on the CPU only");
    }
    all.push_back(resolved(problem));
  }
  return all;
}

// The reference takes one thread, unless it is given more.
RunOptions options_for(std::span<const CountProblem> problems, RunOptions options) {
  const auto by_reference = [](const CountProblem& problem) { return problem.method == CountMethod::reference; };
  if (options.threads == 0 && std::ranges::all_of(problems, by_reference)) options.threads = 1;
  return options;
}

// A search for the solutions that a symmetry keeps. The identity's is the count itself.
struct SymmetricCount {
  Symmetry symmetry;
  std::unique_ptr<Search> search;
};

std::unique_ptr<Search> count_search(const CountProblem& problem, const Puzzle& puzzle) {
  if (problem.method == CountMethod::reference) return reference::make_count_search(puzzle, problem.unique);
  if (problem.method == CountMethod::backtrack) return backtrack::make_search(puzzle);
  return split::make_search({puzzle.size.rows, puzzle.usable(), problem.variant});
}

std::vector<SymmetricCount> counts_for(const CountProblem& problem, const Puzzle& puzzle) {
  std::vector<SymmetricCount> terms;
  terms.push_back({Symmetry::identity, count_search(problem, puzzle)});
  if (!problem.unique || problem.method == CountMethod::reference) return terms;
  for (const Symmetry symmetry : members(puzzle.group)) {
    if (symmetry == Symmetry::identity || symmetry == Symmetry::three_quarter_turn) continue;
    // A queen shares a line with her reflection, so a reflection keeps only queens on its axis, itself a line.
    const bool reflects = symmetry != Symmetry::half_turn && symmetry != Symmetry::quarter_turn;
    if (!reflects || puzzle.queens <= 1)
      terms.push_back({symmetry, backtrack::make_symmetric_search(puzzle, symmetry)});
  }
  return terms;
}

Count divide_exactly(Count total, Count divisor, const Puzzle& puzzle) {
  if (total % divisor != 0) {
    throw Mismatch(fmt::format("{}: the weighted total {} should be a multiple of {}", puzzle.label(), to_string(total),
                               to_string(divisor)));
  }
  return total / divisor;
}

CountResult answer(const CountProblem& problem, Runner& runner) {
  const Puzzle puzzle = puzzle_of(problem);
  CountResult result{.problem = problem, .complete = true};
  Count solutions = 0;
  // By Burnside's lemma the classes are the mean, over the group, of the solutions that each symmetry keeps.
  Count kept_in_all = 0;
  for (const auto& [symmetry, search] : counts_for(problem, puzzle)) {
    const Outcome outcome = runner.run(*search);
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
    if (problem.method == CountMethod::reference) {
      // The reference tries every symmetry on each solution.
      for (const auto& [score, bucket] : outcome.tally.by_score) kept_in_all += bucket.stabilised;
    } else {
      // A quarter turn either way keeps the same solutions.
      kept_in_all += symmetry == Symmetry::quarter_turn ? 2 * kept : kept;
    }
  }
  if (!result.complete) return result;
  result.solutions = solutions;
  if (problem.unique) {
    result.classes = divide_exactly(kept_in_all, puzzle.group.order(), puzzle);
    check_published(puzzle, Quantity::classes, *result.classes);
  }
  return result;
}

}  // namespace

std::string_view name_of(CountMethod method) { return method_names.at(static_cast<std::size_t>(method)); }

CountMethod count_method_named(std::string_view name) {
  const auto index = std::ranges::find(method_names, name) - method_names.begin();
  if (index == std::ssize(method_names)) {
    throw InputError(fmt::format("the method must be one of split, backtrack, reference, not '{}'", name));
  }
  return static_cast<CountMethod>(index);
}

void replay_count(const Job& job, Runner& runner, const std::function<void(const CountResult&)>& on_result) {
  for (const CountProblem& problem : count_problems(job)) on_result(answer(resolved(problem), runner));
}

void count(std::span<const CountProblem> problems, const std::function<void(const CountResult&)>& on_result,
           const RunOptions& options) {
  const Job job = count_job(resolved(problems, options));
  Runner runner(options_for(problems, options), job);
  replay_count(job, runner, on_result);
  runner.finish();
}

CountResult count(const CountProblem& problem, const RunOptions& options) {
  CountResult only;
  count({&problem, 1}, [&](const CountResult& result) { only = result; }, options);
  return only;
}

Estimate estimate(std::span<const CountProblem> problems, const RunOptions& options) {
  const std::vector<CountProblem> checked = resolved(problems, options);
  Runner runner(options_for(problems, options), count_job(checked));
  Estimate total;
  for (const CountProblem& problem : checked) {
    for (const SymmetricCount& symmetric : counts_for(problem, puzzle_of(problem))) {
      const Estimate part = runner.estimate(*symmetric.search);
      total = {total.seconds + part.seconds, total.low + part.low, total.high + part.high};
    }
  }
  return total;
}

Estimate estimate(const CountProblem& problem, const RunOptions& options) { return estimate({&problem, 1}, options); }

}  // namespace queens
