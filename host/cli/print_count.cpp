#include "host/cli/print_count.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "host/cli/streams.hpp"
#include "host/pictures/headlines.hpp"
#include "host/pictures/where_text.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

std::string read_format(const Arguments& arguments) {
  std::string format = arguments.choice("--format", {"text", "json", "csv", "bfile"});
  if (arguments.has("--value") && format != "bfile") throw InputError("--value goes with --format bfile");
  return format;
}

// With --unique, a b-file is of the classes unless --value says otherwise.
bool lists_classes(const Arguments& arguments, const CountProblem& problem) {
  return arguments.has("--value") ? arguments.choice("--value", {"solutions", "classes"}) == "classes" : problem.unique;
}

constexpr std::string_view csv_header =
    "rows,columns,queens,torus,complete,solutions,classes,method,backend,seconds,place,forbid,only,wall,cover";

std::string csv_line(const CountResult& result) {
  const CountProblem& problem = result.problem;
  const auto cell = [](const std::optional<Count>& count) { return count ? to_string(*count) : ""; };
  return fmt::format("{},{},{},{},{},{},{},{},{},{:.6f},{}", problem.size.rows, problem.size.columns, *problem.queens,
                     problem.torus, result.complete, cell(result.solutions), cell(result.classes),
                     name_of(problem.method), result.report.backend, result.report.seconds,
                     where_cells(problem.where, problem.size, /*letters=*/false));
}

}  // namespace

void require_printable(const Arguments& arguments, const CountProblem& problem) {
  if (read_format(arguments) != "bfile") return;
  if (!problem.size.is_square()) throw InputError("a b-file is indexed by the side, so it needs square boards");
  if (lists_classes(arguments, problem) && !problem.unique) throw InputError("classes are only counted with --unique");
}

std::function<void(const CountResult&)> count_printer(const Arguments& arguments) {
  return [arguments, format = read_format(arguments), first = true, proved = true](const CountResult& result) mutable {
    require_printable(arguments, result.problem);
    proved = proved && result.complete;
    if (format == "csv" && first) fmt::print("{}\n", csv_header);
    first = false;
    if (format == "csv") fmt::print("{}\n", csv_line(result));
    if (format == "json") fmt::print("{}\n", to_json(result));
    if (format == "text") fmt::print("{}\n", headline(result));
    if (format == "bfile" && proved) {
      const Count term = lists_classes(arguments, result.problem) ? *result.classes : *result.solutions;
      fmt::print("{} {}\n", result.problem.size.rows, to_string(term));
    }
    flush_results();
    if (!result.remark.empty()) note(size_name(result.problem.size) + ": " + result.remark);
    if (format == "text" && !arguments.has("--quiet")) say_time_taken(result.report, name_of(result.problem.method));
  };
}

}  // namespace queens::cli
