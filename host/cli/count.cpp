#include "queens/count.hpp"

#include "host/cli/b_file.hpp"
#include "host/cli/peaceful_options.hpp"
#include "host/cli/print_count.hpp"
#include "host/cli/run_options.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

std::vector<CountProblem> read_problems(const Arguments& arguments) {
  CountProblem problem{.torus = arguments.has("--torus"),
                       .piece = read_piece(arguments),
                       .symmetry = read_symmetry(arguments),
                       .by_square = arguments.has("--by-square")};
  const std::string number = number_text(arguments);
  problem.how_many = number == "all" ? HowMany::all : number == "most" ? HowMany::most : HowMany::one;
  const std::vector<int> numbers = problem.how_many == HowMany::one ? read_numbers(arguments) : std::vector<int>();
  problem.unique = arguments.has("--unique") || arguments.choice("--value", {"solutions", "classes"}) == "classes";
  if (arguments.has("--method")) problem.method = count_method_named(arguments.text("--method"));
  if (arguments.has("--variant")) problem.variant = static_cast<int>(arguments.integer("--variant", 0, 1));
  std::vector<CountProblem> problems;
  for (const Size size : read_sizes(arguments, "SIZE", max_side)) {
    problem.size = size;
    problem.where = read_where(arguments, size, problem.piece);
    if (numbers.empty()) problems.push_back(problem);
    for (const int each : numbers) {
      // A range is cut short on a board that is too small for it.
      if (each == numbers.front() || each <= size.rows * size.columns) problems.emplace_back(problem).queens = each;
    }
  }
  return problems;
}

void run_count(const Arguments& given) {
  const std::vector<CountProblem> problems = read_problems(given);
  const bool one_result = problems.size() == 1 && problems[0].how_many != HowMany::all;
  const bool one_for_each_side = problems[0].how_many != HowMany::all && is_one_for_each_side(problems);
  const Arguments arguments = with_default_offset(given, one_result || one_for_each_side);
  for (const CountProblem& problem : problems) require_printable(arguments, problem);
  if (!one_result && arguments.has("--format") && arguments.text("--format") == "svg") {
    throw InputError("--format svg draws one count, so it takes no range");
  }
  const RunOptions options = read_run_options(arguments);
  if (arguments.has("--estimate")) {
    const bool as_json = arguments.choice("--format", {"text", "json"}) == "json";
    print_estimate(estimate(problems, options), as_json);
  } else {
    count(problems, count_printer(arguments), options);
  }
}

}  // namespace

Command count_command() {
  return {"count", "Count the ways to place queens, or other pieces, so that none attacks another",
          "  $ queens count 8 --unique\n  8x8: 92 solutions, 12 classes (split, cpu)",
          join({{{"SIZE", "", "8, 5x12 (rows x columns), or a range such as 8..16 or 2..4x5..8", true},
                 {"--unique", "", "Also count classes under rotation and reflection"},
                 {"--by-square", "", "Also count the solutions that use each square"}},
                peaceful_options("K|A..B|all|most"),
                {{"--method", "split|backtrack|torus|cliques|reference", "The default is the fastest for the problem"},
                 {"--variant", "0|1", "1 is an independent second pass of the split"},
                 {"--format", "text|json|csv|bfile|svg", "How to print the counts; svg is a heat map of --by-square"},
                 offset_option(),
                 {"--value", "solutions|classes", "The quantity in a b-file"}},
                run_options()}),
          run_count};
}

}  // namespace queens::cli
