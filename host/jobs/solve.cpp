#include "queens/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/engines/solve/methods.hpp"

namespace queens {
namespace {

void require_valid(const SolveProblem& problem) {
  if (problem.size < 1 || problem.size > most_solved_queens) {
    throw InputError(fmt::format("N must be from 1 to {}, not {}", most_solved_queens, problem.size));
  }
  if (!problem.where.empty() && problem.size > max_side) {
    throw InputError(fmt::format("squares can be placed or ruled out only on boards up to {}", max_side));
  }
  if (problem.max_attempts && problem.method != SolveMethod::shuffle) {
    throw InputError("only the shuffle method takes a limit on attempts");
  }
}

// Shares nothing with the methods.
bool is_solution(const std::vector<int>& queens, int size, const std::optional<Puzzle>& puzzle) {
  if (std::ssize(queens) != size || std::ranges::min(queens) < 0 || std::ranges::max(queens) >= size) return false;
  for (const long long slope : {0, 1, -1}) {
    std::vector<bool> held(2 * queens.size());
    for (int row = 0; row < size; ++row) {
      const auto line = static_cast<std::size_t>(queens[row] + slope * row + (slope < 0 ? size : 0));
      if (held[line]) return false;
      held[line] = true;
    }
  }
  if (!puzzle) return true;
  for (int row = 0; row < size; ++row) {
    if (!puzzle->allowed.contains({row, queens[row]})) return false;
  }
  return std::ranges::all_of(puzzle->placed, [&](Square queen) { return queens[queen.row] == queen.column; });
}

}  // namespace

SolveResult solve(const SolveProblem& problem, const RunOptions& options) {
  require_valid(problem);
  const int size = problem.size;
  SolveResult result{.seed = problem.seed ? *problem.seed : std::random_device()()};
  solving::Dice dice(result.seed, options);

  // Only the exact search can say that there is no solution, and every plain board from 4 up has one.
  std::optional<Puzzle> puzzle;
  if (!problem.where.empty() || size < 4) puzzle.emplace(Size{size, size}, size, false, problem.where);
  if (puzzle && (problem.method == SolveMethod::repair || puzzle->hopeless || size < 4)) {
    solving::search_exactly(*puzzle, dice, result);
    if (result.queens.empty()) return result;
  } else if (problem.method == SolveMethod::repair) {
    solving::repair(size, dice, result);
  }

  if (problem.method == SolveMethod::shuffle) {
    result = {.seed = result.seed};
    const u64 most = problem.max_attempts.value_or(u64{200'000'000} * max_side / std::max(size, max_side));
    solving::shuffle(size, puzzle ? &*puzzle : nullptr, most, dice, result);
    if (result.queens.empty()) {
      throw std::runtime_error(fmt::format(
          "stopped after {} attempts from seed {} with no solution found; allow more, or use the repair method", most,
          result.seed));
    }
  }
  if (!is_solution(result.queens, size, puzzle)) {
    throw Mismatch(fmt::format("the board found from seed {} is not a solution", result.seed));
  }
  return result;
}

}  // namespace queens
