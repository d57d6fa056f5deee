// Turns the searches of `dominate` and `sweep` into checked answers.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "host/jobs/dominate_answer.hpp"
#include "host/jobs/dominate_certificate.hpp"
#include "host/jobs/jobs.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/model/published_domination.hpp"
#include "host/model/where.hpp"
#include "host/reference/position.hpp"
#include "host/run/runner.hpp"
#include "host/search/bytes.hpp"
#include "host/search/stopwatch.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

// The most of the problem's `piece` that are worth trying beside the placed ones, or -1 if no number can be enough.
int most_worth_trying(const DominateProblem& problem) {
  const Size size = problem.size;
  const WideSquareSet allowed = wide_allowed_squares(size, problem.where);
  Placement full = problem.where.place;
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      const Square square{row, column};
      const bool taken = std::ranges::count(problem.where.place, square, &PlacedPiece::square) != 0;
      if (allowed.contains(square) && !taken) full.push_back({square, problem.piece});
    }
  }
  AttackRules unblocked = problem.attack;
  unblocked.x_ray = true;
  if (std::ssize(reference::safe_squares(size, full, unblocked, problem.where)) > *problem.max_safe) return -1;
  const auto room = static_cast<int>(full.size() - problem.where.place.size());
  if (!problem.independent) return room;
  // Each independent piece is safe under `total`, and each needs a line of its own if it slides.
  if (problem.attack.total) return std::min(room, *problem.max_safe);
  const u16 slides = problem.where.wall.empty() ? row_of(problem.piece).slides : 0;
  if ((slides & straight_steps) == straight_steps) return std::min({room, size.rows, size.columns});
  return (slides & diagonal_steps) != 0 ? std::min(room, size.rows + size.columns - 1) : room;
}

// The numbers of pieces to add in turn, where the question is how few are enough.
std::vector<int> stages_of(const DominateProblem& asked) {
  const DominateProblem bare = with_added(asked, 0);
  const int fewest = bare.pieces.empty() && *bare.max_safe < area_of(bare.size) ? 1 : 0;
  std::vector<int> stages(std::max(0, most_worth_trying(bare) + 1 - fewest));
  std::ranges::iota(stages, fewest);
  return stages;
}

// Answers one problem of a job.
class Domination {
 public:
  Domination(Executor& executor, const Tuning& tuning, std::size_t problem, std::optional<double> time_limit,
             Certifier* certifier)
      : executor_(executor), tuning_(tuning), certifier_(certifier), question_{problem}, time_left_(time_limit) {}

  DominateResult answer(const DominateProblem& problem) {
    const Stopwatch clock;
    if (certifier_ != nullptr) certifier_->ask(problem);
    DominateResult result = problem.pieces.empty() ? find_number(problem) : place_pieces(problem);
    result.problem = problem;
    result.report = report_;
    result.report.seconds = clock.seconds();
    return result;
  }

 private:
  struct Found {
    Tally tally;
    Count denominator = 1;
    std::size_t boards = 1;  // that the tally keeps
  };

  // Tries each number until some placement leaves few enough squares safe. A shard cannot refute a number alone, so it
  // goes on until it knows of such a placement. Then the shards together have done all that a merge will ask for.
  DominateResult find_number(const DominateProblem& asked) {
    DominateResult result{.complete = true, .method = "bound"};
    if (!asked.first) result.counts.emplace();
    const bool is_shard = executor_.options().shard.has_value();
    bool complete = true;
    for (const int added : stages_of(asked)) {
      const DominateProblem problem = with_added(asked, added);
      require_method_applies(problem);
      question_.added = added;
      const std::string earlier_method = std::exchange(result, place_pieces(problem)).method;
      // A last stage that needs no search leaves the credit with the one that refuted the number before it.
      if (result.method == "bound") result.method = earlier_method;
      complete = complete && result.complete;
      if (complete && result.safe) break;
      if (complete) continue;
      if (!is_shard) break;
      if (result.safe || result.safe_so_far || finds_witness(problem, tuning_, executor_.poll()))
        return {.number_at_most = static_cast<int>(problem.pieces.size()), .method = result.method};
    }
    if (!complete) return {.method = result.method};
    if (!result.safe) result.pieces.clear();
    if (!asked.max_safe) result.by_safe.clear();
    return result;
  }

  // Answers a problem for exactly its pieces.
  DominateResult place_pieces(const DominateProblem& problem) {
    DominateResult result{.complete = true, .pieces = problem.pieces, .method = "bound"};
    Recipe recipe;
    if (fits(problem)) recipe = executor_.recipe(question_, [&] { return plan(problem, tuning_, executor_.poll()); });
    Found found = search(problem, recipe, result);
    if (recipe.witness && found.tally.by_score.empty()) {
      if (result.complete && !problem.first) {
        throw Mismatch(search_label(problem) + ": the search missed a placement that a local search had found");
      }
      found.tally.by_score[recipe.witness->score].boards = {recipe.witness->placement};
    }
    if (certifier_ != nullptr && problem.first && !found.tally.by_score.empty())
      certifier_->add_witness(problem, found.tally.by_score.begin()->second.boards.at(0));
    if (result.complete) {
      fill_answer(problem, found.tally, found.denominator, found.boards, executor_.poll(), result);
      check_against_published(problem, result);
    } else if (!found.tally.by_score.empty()) {
      result.safe_so_far = score_or_safe(problem, found.tally.by_score.begin()->first);
    }
    return result;
  }

  // Tries the recipe's searches until one finds something. A shard cannot know what the others found, so it goes on to
  // the looser bounds.
  Found search(const DominateProblem& problem, const Recipe& recipe, DominateResult& result) {
    Found found;
    for (std::size_t index = 0; index < recipe.searches.size() && found.tally.by_score.empty(); ++index) {
      SearchRecipe next = recipe.searches[index];
      if (!problem.pieces.empty()) require_method(next, name_of(problem.method), search_label(problem));
      // One board more than fits is enough to tell that they do not.
      const std::size_t room = boards_that_fit(problem, executor_.memory());
      const SearchLimits limits{time_left_, next.goal.boards > room ? room : SIZE_MAX,
                                question_.added && !recipe.witness};
      next.goal.boards = std::min(next.goal.boards, room + 1);

      const SearchId id{question_, index};
      const bool certified = certifier_ != nullptr && next.engine == "lines";
      const auto made = certified ? nullptr : make_search(problem, next);
      Outcome outcome = certified ? certifier_->run(problem, next, id, limits) : executor_.run(*made, id, limits);
      found = {std::move(outcome.tally), certified ? 1 : made->outline().denominator, next.goal.boards};
      result.method = next.engine;
      result.complete = result.complete && outcome.complete;
      report_.add(outcome.report);
      if (time_left_) time_left_ = std::max(0.0, *time_left_ - outcome.report.seconds - outcome.report.resumed_seconds);
      if (outcome.given_up && !executor_.options().shard) break;
    }
    return found;
  }

  Executor& executor_;
  const Tuning& tuning_;
  Certifier* certifier_;  // or null
  Question question_;
  std::optional<double> time_left_;
  RunReport report_{.backend = "cpu"};
};

// No stored work depends on the order.
std::vector<std::size_t> cheapest_first(const std::vector<DominateProblem>& cells, Executor& executor,
                                        const Tuning& tuning) {
  const std::string guesses = executor.agree_on("guesses", [&] {
    const Poll poll = executor.poll();
    std::string bytes;
    for (const DominateProblem& cell : cells) {
      poll();
      ByteWriter(bytes).real(fits(cell) ? guess_seconds(cell, tuning, poll) : 0);
    }
    return bytes;
  });
  std::vector<double> seconds(cells.size());
  std::ranges::generate(seconds, [reader = ByteReader(guesses)]() mutable { return reader.real(); });
  std::vector<std::size_t> order(cells.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t cell) { return seconds[cell]; });
  return order;
}

DominateRequest checked_request(std::span<const DominateProblem> problems, bool is_sweep, const RunOptions& options) {
  DominateRequest request;
  for (const DominateProblem& given : problems) {
    DominateProblem& problem = request.problems.emplace_back(checked(given, is_sweep));
    if (!options.certificate.empty()) problem = certifiable(problem, options);
    if (fits(problem)) require_method_applies(problem);
    if (problem.method == DominateMethod::reference && options.backend == Backend::gpu) {
      throw InputError("`method` reference runs only on the CPU");
    }
  }
  return request;
}

// The first search may be the last that is needed.
Estimate estimate_pieces(const DominateProblem& problem, Runner& runner) {
  Estimate total;
  std::optional<double> least;
  for (const SearchRecipe& search : plan(problem, {}, runner.estimate_poll()).searches) {
    total = total + runner.estimate(*make_search(problem, search));
    least = least.value_or(total.low);
  }
  return {total.seconds, least.value_or(0), total.high};
}

// Takes each number to fail, up to the first that is known to be enough. Any before it may turn out to be the last.
Estimate estimate_stages(const DominateProblem& asked, Runner& runner) {
  constexpr double out_of_reach = 1e9;  // seconds
  Estimate total;
  std::vector<StageEstimate> stages;
  double low = 0;
  for (const int added : stages_of(asked)) {
    const DominateProblem problem = with_added(asked, added);
    require_method_applies(problem);
    const Estimate stage = estimate_pieces(problem, runner);
    const bool is_enough = finds_witness(problem, {}, runner.estimate_poll());
    stages.push_back({search_label(problem), static_cast<int>(problem.pieces.size()), stage.seconds, is_enough});
    total = total + stage;
    if (!is_enough) low = total.low;
    if (is_enough || total.seconds > out_of_reach) break;
  }
  return {total.seconds, low, total.high, stages};
}

void run(const Job& job, const RunOptions& options, const OnDominateResult& on_result) {
  Runner runner(options, job);
  pose_dominate(job, runner, on_result);
  runner.finish();
}

}  // namespace

void pose_dominate(const Job& job, Executor& executor, const OnDominateResult& on_result, const Tuning& tuning) {
  const auto [problems, time_limit] = dominate_request(job);
  std::vector<std::size_t> order(problems.size());
  std::ranges::iota(order, 0);
  std::optional<Certifier> certifier;
  if (!executor.options().certificate.empty()) certifier.emplace(job, executor);
  if (job.command == "sweep") order = cheapest_first(problems, executor, tuning);
  for (const std::size_t at : order)
    on_result(Domination(executor, tuning, at, time_limit, certifier ? &*certifier : nullptr).answer(problems[at]));
}

void dominate(std::span<const DominateProblem> problems, const RunOptions& options, const OnDominateResult& on_result) {
  run({"dominate", describe(checked_request(problems, false, options))}, options, on_result);
}

DominateResult dominate(const DominateProblem& problem, const RunOptions& options) {
  DominateResult answer;
  dominate({&problem, 1}, options, [&](const DominateResult& result) { answer = result; });
  return answer;
}

void sweep(std::span<const DominateProblem> cells, std::optional<double> cell_time_limit, const RunOptions& options,
           const OnDominateResult& on_result) {
  DominateRequest request = checked_request(cells, true, options);
  request.cell_time_limit = cell_time_limit;
  run({"sweep", describe(request)}, options, on_result);
}

Estimate estimate(std::span<const DominateProblem> problems, const RunOptions& options,
                  std::optional<double> cell_time_limit) {
  DominateRequest request;
  for (const DominateProblem& problem : problems) {
    const bool is_cell = problems.size() > 1 && !problem.pieces.empty();
    request.problems.push_back(checked_request({&problem, 1}, is_cell, options).problems.front());
  }
  Runner runner(options, {"dominate", describe(request)});
  const double limit = cell_time_limit.value_or(std::numeric_limits<double>::infinity());
  Estimate total;
  std::vector<StageEstimate> stages;
  for (const DominateProblem& problem : request.problems) {
    if (!fits(problem)) continue;
    const Estimate cell = problem.pieces.empty() ? estimate_stages(problem, runner) : estimate_pieces(problem, runner);
    total = total + Estimate{std::min(limit, cell.seconds), std::min(limit, cell.low), std::min(limit, cell.high)};
    stages.append_range(cell.stages);
  }
  total.stages = std::move(stages);
  return total;
}

}  // namespace queens
