#include "queens/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/engines/solve/methods.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

void require_valid(const SolveProblem& problem) {
  if (problem.size < 1 || problem.size > most_solved_queens) {
    throw InputError(fmt::format("N must be from 1 to {}, not {}", most_solved_queens, problem.size));
  }
  const int longest = problem.method == SolveMethod::shuffle ? max_side : longest_restricted_side;
  if (!problem.where.empty() && problem.size > longest) {
    throw InputError(fmt::format("this method places queens or rules squares out only on boards up to {}", longest));
  }
  if (!problem.where.wall.empty() || problem.where.cover)
    throw InputError("solve takes no `wall` or `cover`; list does, with a limit of 1");
  if (problem.max_attempts && problem.method != SolveMethod::shuffle) {
    throw InputError("only the shuffle method takes a limit on attempts");
  }
}

solving::OpenSquares open_squares(Size size, const Where& where) {
  solving::OpenSquares open(size.rows, std::vector<bool>(size.columns, !where.only));
  const auto at = [&](Square square) {
    if (size.contains(square)) return open[square.row][square.column];
    throw InputError(fmt::format("row {}, column {} is off the {} board", square.row, square.column, size_name(size)));
  };
  for (const Square square : where.only.value_or(std::vector<Square>())) at(square) = true;
  for (const Square square : where.forbid) at(square) = false;
  for (const auto [square, piece] : where.place) {
    const bool is_open = at(square);
    const std::string name = square_name(square, size);
    if (piece != Piece::queen)
      throw InputError(fmt::format("only queens can be placed here, not {}{}", static_cast<char>(piece), name));
    if (!is_open) throw InputError(fmt::format("a piece is placed on {}, where none may stand", name));
    if (std::ranges::count(where.place, square, &PlacedPiece::square) > 1)
      throw InputError("two pieces are placed on " + name);
  }
  if (std::ssize(where.place) > size.rows) {
    throw InputError(fmt::format("{} queens are placed, but only {} are wanted", where.place.size(), size.rows));
  }
  return open;
}

// Shares nothing with the methods. `open` is empty if there are no restrictions.
bool is_solution(const std::vector<int>& queens, int size, const solving::OpenSquares& open,
                 std::span<const Square> placed) {
  if (std::ssize(queens) != size || std::ranges::min(queens) < 0 || std::ranges::max(queens) >= size) return false;
  for (const long long slope : {0, 1, -1}) {
    std::vector<bool> held(2 * queens.size());
    for (int row = 0; row < size; ++row) {
      const auto line = static_cast<std::size_t>(queens[row] + slope * row + (slope < 0 ? size : 0));
      if (held[line]) return false;
      held[line] = true;
    }
  }
  for (int row = 0; row < std::ssize(open); ++row) {
    if (!open[row][queens[row]]) return false;
  }
  return std::ranges::all_of(placed, [&](Square queen) { return queens[queen.row] == queen.column; });
}

}  // namespace

SolveResult solve(const SolveProblem& problem, const RunOptions& options) {
  require_valid(problem);
  const int size = problem.size;
  SolveResult result{.seed = problem.seed ? *problem.seed : std::random_device()()};
  solving::Dice dice(result.seed, options);

  // Only the exact search can say that there is no solution, and every plain board from 4 up has one.
  solving::OpenSquares open;
  if (!problem.where.empty() || size < 4) open = open_squares({size, size}, problem.where);
  std::vector<Square> placed(problem.where.place.size());
  std::ranges::transform(problem.where.place, placed.begin(), &PlacedPiece::square);
  std::optional<Puzzle> puzzle;
  if (!open.empty() && problem.method == SolveMethod::shuffle)
    puzzle.emplace(Size{size, size}, size, false, problem.where);
  if (!open.empty() && (!puzzle || puzzle->hopeless || size < 4)) {
    solving::search_exactly(open, placed, dice, result);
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
  if (!is_solution(result.queens, size, open, placed)) {
    throw Mismatch(fmt::format("the board found from seed {} is not a solution", result.seed));
  }
  return result;
}

}  // namespace queens
