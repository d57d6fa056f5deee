#include "queens/count.hpp"

#include "host/cli/peaceful_options.hpp"
#include "host/cli/print_count.hpp"
#include "host/cli/run_options.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

std::vector<CountProblem> read_problems(const Arguments& arguments) {
  CountProblem problem{.queens = read_queens(arguments), .torus = arguments.has("--torus")};
  problem.unique = arguments.has("--unique") || arguments.choice("--value", {"solutions", "classes"}) == "classes";
  if (arguments.has("--method")) problem.method = count_method_named(arguments.text("--method"));
  if (arguments.has("--variant")) problem.variant = static_cast<int>(arguments.integer("--variant", 0, 1));
  std::vector<CountProblem> problems;
  for (const Size size : parse_sizes(arguments.text("SIZE"))) {
    problem.size = size;
    problem.where = read_where(arguments, size);
    require_printable(arguments, problem);
    problems.push_back(problem);
  }
  return problems;
}

void run_count(const Arguments& arguments) {
  const std::vector<CountProblem> problems = read_problems(arguments);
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
  return {"count", "Count the ways to place queens so that none attacks another",
          "  $ queens count 8 --unique\n  8x8: 92 solutions, 12 classes (split, cpu)",
          join({{{"SIZE", "", "8, 5x12 (rows x columns), or a range such as 8..16", true},
                 {"--unique", "", "Also count classes under rotation and reflection"}},
                peaceful_options(),
                {{"--method", "split|backtrack|reference", "The default is the fastest for the problem"},
                 {"--variant", "0|1", "1 is an independent second pass of the split"},
                 {"--format", "text|json|csv|bfile", "How to print the counts"},
                 {"--value", "solutions|classes", "The quantity in a b-file"}},
                run_options()}),
          run_count};
}

}  // namespace queens::cli
