#include "host/jobs/dominate.hpp"

#include <algorithm>
#include <limits>

#include "host/jobs/dominate_answer.hpp"
#include "host/jobs/dominate_planner.hpp"
#include "host/model/description.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/published_domination.hpp"
#include "host/model/where.hpp"
#include "host/reference/position.hpp"
#include "host/search/stopwatch.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

bool fits(const DominateProblem& problem) {
  return std::ssize(problem.pieces) <= allowed_squares(problem.size, problem.where).count();
}

// Answers a problem for exactly its pieces. What the searches took is added to `report`.
DominateResult place_pieces(const DominateProblem& problem, Runner& runner, std::optional<double> time_limit,
                            RunReport& report) {
  DominateResult result{.complete = true, .pieces = problem.pieces, .method = "bound"};
  Tally tally;
  Count denominator = 1;
  Strategy strategy(problem);
  for (const Goal& goal : fits(problem) ? strategy.goals() : std::vector<Goal>()) {
    const auto search = strategy.make_search(goal);
    Outcome outcome = runner.run(*search, time_limit);
    tally = std::move(outcome.tally);
    denominator = search->outline().denominator;
    result.method = name_of(strategy.method(goal.bound));
    result.complete = result.complete && outcome.complete;
    report.add(outcome.report);
    if (time_limit) *time_limit -= outcome.report.seconds + outcome.report.resumed_seconds;
    // A shard cannot know what the others found, so it goes on to the looser bounds.
    if (!tally.by_score.empty() || (!outcome.complete && time_limit && !runner.options().shard)) break;
    if (time_limit) time_limit = std::max(*time_limit, 0.0);
  }

  const std::optional<Witness>& witness = strategy.witness();
  if (witness && tally.by_score.empty()) {
    if (result.complete && !problem.first) {
      throw Mismatch(search_label(problem) + ": the search missed a placement that a local search had found");
    }
    tally.by_score[witness->score].boards = {witness->placement};
  }
  if (result.complete) {
    fill_answer(problem, tally, denominator, result);
    check_against_published(problem, result);
  } else if (!tally.by_score.empty()) {
    result.safe_so_far = score_or_safe(problem, tally.by_score.begin()->first);
  }
  return result;
}

// The most of the problem's `piece` that are worth trying beside the placed ones, or -1 if no number can be enough.
int most_worth_trying(const DominateProblem& problem) {
  const Size size = problem.size;
  const SquareSet allowed = allowed_squares(size, problem.where);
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
  if (std::ssize(reference::safe_squares(size, full, unblocked)) > *problem.max_safe) return -1;
  const auto room = static_cast<int>(full.size() - problem.where.place.size());
  if (!problem.independent) return room;
  // Each independent piece is safe under `total`, and each needs a line of its own if it slides.
  if (problem.attack.total) return std::min(room, *problem.max_safe);
  if (problem.piece == Piece::queen || problem.piece == Piece::rook) return std::min({room, size.rows, size.columns});
  return problem.piece == Piece::bishop ? std::min(room, size.rows + size.columns - 1) : room;
}

// Adds one piece at a time until some placement leaves few enough squares safe.
DominateResult find_number(const DominateProblem& asked, Runner& runner, RunReport& report) {
  DominateProblem problem = asked;
  problem.max_safe = asked.max_safe.value_or(0);
  for (const PlacedPiece placed : problem.where.place) problem.pieces.push_back(placed.piece);
  DominateResult result{.complete = true, .method = "bound"};
  if (!problem.first) result.counts.emplace();
  for (int added = 0, most = most_worth_trying(problem); added <= most && !result.safe; ++added) {
    if (added > 0) problem.pieces.push_back(problem.piece);
    problem.pieces = strongest_first(problem.pieces);
    if (problem.pieces.empty() && *problem.max_safe < area_of(problem.size)) continue;
    result = place_pieces(problem, runner, {}, report);
    if (!result.complete) return {.method = result.method};
  }
  if (!result.safe) result.pieces.clear();
  if (!asked.max_safe) result.by_safe.clear();
  return result;
}

double guess_seconds(const DominateProblem& cell) {
  if (!fits(cell)) return 0;
  Strategy strategy(cell);
  const std::vector<Goal> goals = strategy.goals(true);
  return goals.empty() ? 0 : strategy.guess_seconds(goals.back().bound);
}

void sort_cheapest_first(std::vector<DominateProblem>& cells, const RunOptions& options) {
  std::vector<std::pair<double, DominateProblem>> guessed;
  for (DominateProblem& cell : cells) {
    if (options.cancelled && options.cancelled()) throw Stopped("interrupted before any search began");
    const double seconds = guess_seconds(cell);
    guessed.emplace_back(seconds, std::move(cell));
  }
  std::ranges::stable_sort(guessed, {}, [](const auto& entry) { return entry.first; });
  std::ranges::transform(guessed, cells.begin(), [](auto& entry) { return std::move(entry.second); });
}

Request checked_request(std::span<const DominateProblem> problems, bool is_sweep, const RunOptions& options) {
  Request request;
  for (const DominateProblem& given : problems) {
    const DominateProblem& problem = request.problems.emplace_back(checked(given, is_sweep));
    if (fits(problem)) require_method_applies(problem);
    if (problem.method == DominateMethod::reference && options.backend == Backend::gpu) {
      throw InputError("--method reference runs only on the CPU");
    }
    if (options.shard && problem.pieces.empty()) {
      throw InputError("--shard needs the pieces, since no shard can refute a number alone: give --queens or --pieces");
    }
  }
  return request;
}

void run(const Job& job, const RunOptions& options, const OnDominateResult& on_result) {
  Runner runner(options, job);
  replay_dominate(job, runner, on_result);
  runner.finish();
}

}  // namespace

void replay_dominate(const Job& job, Runner& runner, const OnDominateResult& on_result) {
  const bool is_sweep = job.command == "sweep";
  Request request = read_request(job.description);
  for (DominateProblem& problem : request.problems) problem = checked(problem, is_sweep);
  if (is_sweep) sort_cheapest_first(request.problems, runner.options());
  for (const DominateProblem& problem : request.problems) {
    const Stopwatch clock;
    RunReport report{.backend = "cpu"};
    DominateResult result = problem.pieces.empty() ? find_number(problem, runner, report)
                                                   : place_pieces(problem, runner, request.cell_time_limit, report);
    report.seconds = clock.seconds();
    result.problem = problem;
    result.report = report;
    on_result(result);
  }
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
  Request request = checked_request(cells, true, options);
  request.cell_time_limit = cell_time_limit;
  run({"sweep", describe(request)}, options, on_result);
}

Estimate estimate(std::span<const DominateProblem> problems, const RunOptions& options,
                  std::optional<double> cell_time_limit) {
  const auto lacks_pieces = [](const DominateProblem& problem) { return checked(problem).pieces.empty(); };
  if (std::ranges::any_of(
          problems, [&](const DominateProblem& problem) { return problem.pieces.empty() && lacks_pieces(problem); })) {
    throw InputError("--estimate needs the pieces, since the time depends on their number: give --queens or --pieces");
  }
  const Request request = checked_request(problems, problems.size() > 1, options);
  Runner runner(options, {"dominate", describe(request)});
  const double limit = cell_time_limit.value_or(std::numeric_limits<double>::infinity());
  Estimate total;
  for (const DominateProblem& problem : request.problems) {
    if (!fits(problem)) continue;
    Strategy strategy(problem);
    // The first search may be the last that is needed.
    Estimate cell;
    bool is_first = true;
    for (const Goal& goal : strategy.goals()) {
      const Estimate search = runner.estimate(*strategy.make_search(goal));
      cell = {cell.seconds + search.seconds, is_first ? search.low : cell.low, cell.high + search.high};
      is_first = false;
    }
    total = {total.seconds + std::min(limit, cell.seconds), total.low + std::min(limit, cell.low),
             total.high + std::min(limit, cell.high)};
  }
  return total;
}

}  // namespace queens
