#include "queens/solve.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "host/cli/board_options.hpp"
#include "host/cli/colour.hpp"
#include "host/cli/output_stream.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/picture.hpp"
#include "queens/check.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

constexpr long long largest = std::numeric_limits<long long>::max();

SolveProblem read_problem(const Arguments& arguments) {
  SolveProblem problem;
  const Size size = parse_size(arguments.text("N"), most_solved_queens);
  if (!size.is_square()) {
    throw InputError(fmt::format("solve needs a square board; try `queens list {} --limit 1`", size_name(size)));
  }
  problem.size = size.rows;
  if (problem.size <= longest_restricted_side) {
    problem.where = read_where(arguments, size);
  } else if (arguments.has("--place") || arguments.has("--forbid") || arguments.has("--only")) {
    throw InputError(fmt::format("--place, --forbid and --only need a board of at most {}", longest_restricted_side));
  }
  if (arguments.choice("--method", {"repair", "shuffle"}) == "shuffle") problem.method = SolveMethod::shuffle;
  if (arguments.has("--seed")) problem.seed = arguments.integer("--seed", 0, largest);
  if (arguments.has("--max-attempts")) problem.max_attempts = arguments.integer("--max-attempts", 1, largest);
  return problem;
}

void write_columns(const std::vector<int>& columns, char separator, OutputStream& out) {
  for (const int& column : columns) {
    char* end = std::to_chars(out.room(), out.room() + OutputStream::most_room, column).ptr;
    if (&column != &columns.back()) *end++ = separator;
    out.wrote(end);
  }
}

void write_solution(const SolveProblem& problem, const SolveResult& result, const std::string& format,
                    OutputStream& out) {
  const Size size{problem.size, problem.size};
  std::string caption = fmt::format("{} queen{}, seed {}", size.rows, size.rows == 1 ? "" : "s", result.seed);
  if (problem.method == SolveMethod::shuffle) {
    caption += fmt::format(", {} attempt{}", result.attempts, result.attempts == 1 ? "" : "s");
  }
  // These formats have no place for it.
  if (format != "text" && format != "svg" && !problem.seed) say(caption);

  if (format == "csv" || (format == "text" && size.rows > max_side)) {
    if (format == "text") out.write(caption + "\n");
    write_columns(result.queens, format == "csv" ? ',' : ' ', out);
    return out.write("\n");
  }
  Picture picture{.size = size, .caption = caption, .where = problem.where};
  picture.pieces.reserve(size.rows);
  for (int row = 0; row < size.rows; ++row) picture.pieces.push_back({{row, result.queens[row]}});
  if (format == "text") out.write(board_text(picture, stdout_has_colour()));
  if (format == "fen") out.write(fen(size, picture.pieces) + "\n");
  if (format == "grid") out.write(grid_text(size, picture.pieces));
  if (format == "svg") out.write(svg({&picture, 1}));
}

std::string why_unsolved(const SolveProblem& problem) {
  const Size size{problem.size, problem.size};
  std::string text = size_name(size) + ": there is no solution";
  const auto pairs = check(size, problem.where.place).pairs;
  if (pairs.empty()) return text;
  return fmt::format("{}, since {} and {} attack each other", text, square_name(pairs[0].second, size),
                     square_name(pairs[0].first, size));
}

void run_solve(const Arguments& arguments) {
  const SolveProblem problem = read_problem(arguments);
  const std::string format = arguments.choice("--format", {"text", "json", "csv", "fen", "grid", "svg"});
  // These two grow with the square of N.
  const int most = format == "svg" ? 256 : format == "grid" ? 4096 : most_solved_queens;
  if (problem.size > most) throw InputError(fmt::format("--format {} needs a board of at most {}", format, most));

  const SolveResult result = solve(problem);
  OutputStream out;
  if (format == "json") {
    write_json(problem, result, [&](std::string_view text) { out.write(text); });
    out.write("\n");
  } else if (!result.queens.empty()) {
    write_solution(problem, result, format, out);
  } else {
    const std::string none = why_unsolved(problem);
    if (format == "text") out.write(none + "\n");
    if (format != "text") say(none);
  }
  out.flush();
}

}  // namespace

Command solve_command() {
  return {"solve", "Find one way to place N queens on an N x N board",
          "  $ queens solve 4 --place b4 --seed 1 --format fen\n  1Q2/3Q/Q3/2Q1",
          join({{{"N", "", "From 1 to 1000000000; at most 128 with --place, --forbid or --only", true},
                 {"--seed", "S", "The same seed gives the same solution; the default is a fresh one"},
                 {"--method", "repair|shuffle", "A local search, or shuffling the columns until nothing clashes"},
                 {"--max-attempts", "M", "When shuffle gives up; the default is 200000000, and fewer past N = 32"}},
                where_options(),
                {{"--format", "text|json|csv|fen|grid|svg", "How to print the solution"}}}),
          run_solve};
}

}  // namespace queens::cli
