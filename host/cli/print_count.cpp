#include "host/cli/print_count.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "host/cli/b_file.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/by_square.hpp"
#include "host/pictures/headlines.hpp"
#include "host/pictures/where_text.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

std::string read_format(const Arguments& arguments) {
  std::string format = arguments.choice("--format", {"text", "json", "csv", "bfile", "svg"});
  if (arguments.has("--value") && format != "bfile") throw InputError("--value goes with --format bfile");
  return format;
}

// With --unique, a b-file is of the classes unless --value says otherwise.
bool lists_classes(const Arguments& arguments, const CountProblem& problem) {
  return arguments.has("--value") ? arguments.choice("--value", {"solutions", "classes"}) == "classes" : problem.unique;
}

constexpr std::string_view csv_header =
    "rows,columns,queens,torus,complete,solutions,classes,method,backend,seconds,place,forbid,only,wall,cover,piece,"
    "symmetry";

std::string csv_line(const CountResult& result) {
  const CountProblem& problem = result.problem;
  const auto cell = [](const std::optional<Count>& count) { return count ? to_string(*count) : ""; };
  return fmt::format("{},{},{},{},{},{},{},{},{},{:.6f},{},{},{}", problem.size.rows, problem.size.columns,
                     *problem.queens, problem.torus, result.complete, cell(result.solutions), cell(result.classes),
                     result.theorem.empty() ? name_of(problem.method) : "theorem", result.report.backend,
                     result.report.seconds, where_cells(problem.where, problem.size, /*letters=*/false),
                     letters_of({problem.piece}), problem.symmetry == Rotation::none ? "" : name_of(problem.symmetry));
}

// With `by_square`, a row for each square.
void print_csv(const CountResult& result, bool with_header) {
  if (with_header) fmt::print("{}{}\n", csv_header, result.problem.by_square ? ",square,row,column,by_square" : "");
  const std::string line = csv_line(result);
  if (result.by_square.empty()) fmt::print("{}{}\n", line, result.problem.by_square ? ",,,," : "");
  for (int row = 0; row < std::ssize(result.by_square); ++row) {
    for (int column = 0; column < result.problem.size.columns; ++column) {
      fmt::print("{},{},{},{},{}\n", line, square_name({row, column}, result.problem.size), row, column,
                 to_string(result.by_square[row][column]));
    }
  }
}

}  // namespace

void require_printable(const Arguments& arguments, const CountProblem& problem) {
  const std::string format = read_format(arguments);
  if (format == "svg" && !problem.by_square) throw InputError("--format svg draws --by-square, so it needs that");
  if (format != "bfile") return;
  if (problem.by_square) throw InputError("a b-file has no place for what --by-square counts");
  BFile(arguments).require_indexable(problem.size);
  if (problem.how_many == HowMany::all && !arguments.has("--offset"))
    throw InputError("a b-file of all numbers needs --offset");
  if (lists_classes(arguments, problem) && !problem.unique) throw InputError("classes are only counted with --unique");
}

std::function<void(const CountResult&)> count_printer(const Arguments& arguments) {
  return [arguments, format = read_format(arguments), b_file = BFile(arguments), first = true,
          proved = true](const CountResult& result) mutable {
    require_printable(arguments, result.problem);
    proved = proved && result.complete;
    if (format == "csv") print_csv(result, first);
    first = false;
    if (format == "svg" && result.complete) fmt::print("{}", heat_map_svg(result));
    if (format == "json") fmt::print("{}\n", to_json(result));
    if (format == "text") fmt::print("{}\n{}", headline(result), by_square_text(result));
    if (format == "bfile" && proved) {
      const Count term = lists_classes(arguments, result.problem) ? *result.classes : *result.solutions;
      b_file.print(result.problem.size, term);
    }
    flush_results();
    if (!result.remark.empty()) note(size_name(result.problem.size) + ": " + result.remark);
    if (format == "text" && !arguments.has("--quiet")) say_time_taken(result.report, name_of(result.problem.method));
  };
}

}  // namespace queens::cli
