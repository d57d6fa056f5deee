// Turns a problem's searches into a checked count.
#include "queens/count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/jobs/jobs.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/assert.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/published_counts.hpp"
#include "host/model/where.hpp"
#include "host/run/runner.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

// The problem for each number of pieces that may fit: rising for all of them, and falling for the most.
std::vector<CountProblem> problems_by_number(CountProblem problem) {
  if (problem.how_many == HowMany::one) return {problem};
  std::vector<CountProblem> all;
  for (const int most = cliques::most_pieces(problem); problem.queens <= most; ++*problem.queens)
    all.push_back(problem);
  if (problem.how_many == HowMany::most) std::ranges::reverse(all);
  return all;
}

Job checked_job(std::span<const CountProblem> problems, const RunOptions& options) {
  std::vector<CountProblem> all;
  for (const CountProblem& problem : problems) {
    if (problem.method == CountMethod::reference && options.backend == Backend::gpu) {
      throw InputError("the reference method runs on the CPU only");
    }
    if (problem.how_many == HowMany::most && options.shard) {
      throw InputError("`shard` needs the number of pieces, since no shard can tell alone that one does not fit");
    }
    for (const CountProblem& each : problems_by_number(all.emplace_back(checked(problem))))
      require_method_applies(each);
  }
  return count_job(all);
}

// The reference takes one thread, unless it is given more.
RunOptions options_for(std::span<const CountProblem> problems, RunOptions options) {
  const auto by_reference = [](const CountProblem& problem) { return problem.method == CountMethod::reference; };
  if (options.threads == 0 && std::ranges::all_of(problems, by_reference)) options.threads = 1;
  return options;
}

Count divide_exactly(Count total, Count divisor, const CountProblem& problem) {
  if (total % divisor != 0) {
    throw Mismatch(fmt::format("{}: the weighted total {} should be a multiple of {}", search_label(problem),
                               to_string(total), to_string(divisor)));
  }
  return total / divisor;
}

void check_kept(const CountProblem& problem, Symmetry symmetry, Count kept) {
  if (!is_puzzle(problem) || (problem.symmetry != Rotation::none && symmetry != Symmetry::identity)) return;
  if (symmetry == Symmetry::identity) symmetry = symmetry_of(problem.symmetry);
  if (symmetry == Symmetry::identity) check_published(puzzle_of(problem), Quantity::solutions, kept);
  if (symmetry == Symmetry::half_turn) check_published(puzzle_of(problem), Quantity::kept_by_half_turn, kept);
  if (symmetry == Symmetry::quarter_turn) check_published(puzzle_of(problem), Quantity::kept_by_quarter_turn, kept);
}

CountResult answer(const CountProblem& problem, const Question& question, const Recipe& recipe, Executor& executor) {
  CountResult result{.problem = problem, .complete = true, .report = {"cpu"}};
  if (recipe.searches.empty()) {
    result.problem.method = CountMethod::automatic;
    result.theorem = theorem_against(result.problem);
    QUEENS_ASSERT(!result.theorem.empty());
    require_method({"theorem"}, name_of(problem.method), search_label(problem));
  } else {
    require_method(recipe.searches[0], name_of(problem.method), search_label(problem));
    result.problem.method = count_method_named(recipe.searches[0].engine);
  }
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
    const Count kept = divide_exactly(outcome.tally.weight(), search->outline().denominator, problem);
    if (symmetry == Symmetry::identity) solutions = kept;
    check_kept(problem, symmetry, kept);
    if (result.problem.method == CountMethod::reference) {
      // The reference tries every symmetry on each solution.
      for (const auto& [score, bucket] : outcome.tally.by_score) kept_in_all += bucket.stabilised;
    } else {
      // A quarter turn either way keeps the same solutions.
      kept_in_all = checked_sum(kept_in_all, symmetry == Symmetry::quarter_turn ? checked_sum(kept, kept) : kept);
    }
  }
  if (!result.complete) return result;
  result.solutions = solutions;
  if (is_plain(problem) && problem.symmetry == Rotation::none)
    result.remark = remark_on_solutions(puzzle_of(problem), solutions);
  if (problem.unique) {
    result.classes = divide_exactly(kept_in_all, symmetries_of(problem).order(), problem);
    if (is_plain(problem) && problem.symmetry == Rotation::none)
      check_published(puzzle_of(problem), Quantity::classes, *result.classes);
  }
  return result;
}

// Translations then take any square to any other.
bool squares_are_alike(const CountProblem& problem) {
  return problem.torus && problem.where.empty() && problem.symmetry == Rotation::none;
}

// One square of each orbit, and the problem whose solutions use it. Placed squares need no search.
std::vector<std::pair<Square, CountProblem>> problems_by_square(const CountProblem& problem) {
  std::vector<std::pair<Square, CountProblem>> all;
  if (!problem.by_square || std::ssize(problem.where.place) == problem.queens || !theorem_against(problem).empty() ||
      squares_are_alike(problem))
    return all;
  SquareSet rest = allowed_squares(problem.size, problem.where);
  for (const PlacedPiece placed : problem.where.place) rest.erase(placed.square);
  const std::vector<Symmetry> symmetries = members(symmetries_of(problem));
  for (int row = 0; row < problem.size.rows; ++row) {
    while (rest.rows[row] != 0) {
      const Square square{row, lowest_index(rest.rows[row])};
      for (const Symmetry symmetry : symmetries) rest.erase(image(square, symmetry, problem.size));
      CountProblem& through = all.emplace_back(square, problem).second;
      through.where.place.push_back({square, problem.piece});
      through.unique = false;
      // One queen spoils the symmetry that backtracking needs.
      if (problem.symmetry != Rotation::none && problem.method == CountMethod::backtrack)
        through.method = CountMethod::cliques;
    }
  }
  return all;
}

class Counting {
 public:
  Counting(Executor& executor, const Tuning& tuning) : executor_(executor), tuning_(tuning) {}

  void pose(const CountProblem& asked, Question question, const std::function<void(const CountResult&)>& on_result) {
    const std::vector<CountProblem> problems = problems_by_number(asked);
    bool reported = false;
    for (const CountProblem& problem : problems) {
      if (asked.how_many != HowMany::one)
        question.added = *problem.queens - static_cast<int>(problem.where.place.size());
      CountResult result = count(problem, question);
      // Without a symmetry, no greater number fits either. That none at all does is an answer too.
      const bool none = result.solutions == 0;
      const bool is_last =
          &problem == &problems.back() || (none && asked.how_many == HowMany::all && asked.symmetry == Rotation::none);
      if (!none || (is_last && !reported)) {
        if (problem.by_square) count_by_square(problem, question, result);
        on_result(result);
        reported = true;
      }
      if (is_last || (reported && asked.how_many == HowMany::most)) return;
    }
  }

 private:
  CountResult count(const CountProblem& problem, const Question& question) {
    return answer(problem, question,
                  executor_.recipe(question, [&] { return plan(problem, tuning_, executor_.poll()); }), executor_);
  }

  void count_by_square(const CountProblem& problem, Question question, CountResult& result) {
    std::vector table(problem.size.rows, std::vector<Count>(problem.size.columns));
    const std::vector<Symmetry> symmetries = members(symmetries_of(problem));
    for (const auto& [square, through] : problems_by_square(problem)) {
      question.through = square;
      const CountResult part = count(through, question);
      result.report.add(part.report);
      result.complete = result.complete && part.complete;
      for (const Symmetry symmetry : symmetries) {
        const Square moved = image(square, symmetry, problem.size);
        table[moved.row][moved.column] = part.solutions.value_or(0);
      }
    }
    if (!result.complete) {
      result.solutions = result.classes = std::nullopt;
      return;
    }
    if (squares_are_alike(problem)) {
      // In lowest terms, since the product with the number of pieces may not fit.
      const int area = problem.size.rows * problem.size.columns;
      const int common = std::gcd(area, *problem.queens);
      const Count each = divide_exactly(*result.solutions, area / common, problem) * (*problem.queens / common);
      for (std::vector<Count>& row : table) std::ranges::fill(row, each);
    }
    for (const auto [square, piece] : problem.where.place) table[square.row][square.column] = *result.solutions;
    // Both sides may wrap, and still must agree.
    Count uses = 0;
    for (const std::vector<Count>& row : table) uses = std::ranges::fold_left(row, uses, std::plus());
    if (uses != *result.solutions * *problem.queens) {
      throw Mismatch(search_label(problem) + ": the counts by square do not add up to the pieces of all the solutions");
    }
    result.by_square = std::move(table);
  }

  Executor& executor_;
  const Tuning& tuning_;
};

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
  for (std::size_t at = 0; at < problems.size(); ++at) Counting(executor, tuning).pose(problems[at], {at}, on_result);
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
  const auto add = [&](const CountProblem& problem) {
    for (const SearchRecipe& search : plan(problem, {}, runner.estimate_poll()).searches) {
      total = total + runner.estimate(*make_search(problem, search));
    }
  };
  for (const CountProblem& asked : count_problems(job)) {
    if (asked.how_many == HowMany::most)
      throw InputError("`estimate` needs the number of pieces, since the time depends on it");
    for (const CountProblem& problem : problems_by_number(asked)) {
      add(problem);
      for (const auto& [square, through] : problems_by_square(problem)) add(through);
    }
  }
  return total;
}

Estimate estimate(const CountProblem& problem, const RunOptions& options) { return estimate({&problem, 1}, options); }

}  // namespace queens
