// The commands dominate and sweep.
#include "queens/dominate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "host/cli/board_options.hpp"
#include "host/cli/print_dominate.hpp"
#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/sheet.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

void refuse_together(const Arguments& arguments, std::string_view one, std::string_view other,
                     std::string_view advice) {
  if (arguments.has(one) && arguments.has(other))
    throw InputError(fmt::format("{} does not go with {}: {}", one, other, advice));
}

// What to show, which must be something that the format can.
void read_display(const Arguments& arguments, bool is_sweep, DominateProblem& problem) {
  const std::string format = arguments.has("--format") ? arguments.text("--format") : "text";
  const bool has_details = format == "json" || (format == "text" && !is_sweep);
  const bool has_boards = has_details || (!is_sweep && format != "csv" && format != "bfile");
  for (const std::string_view option : {"--show", "--every-placement", "--attacks"}) {
    if (!arguments.has(option) || (option == "--attacks" ? has_details || (format == "svg" && !is_sweep) : has_boards))
      continue;
    throw InputError(fmt::format("--format {} has no place for what {} shows", format, option));
  }
  if (format == "svg" && !is_sweep) problem.show = boards_on_a_sheet;
  if (arguments.has("--show")) {
    problem.show = arguments.text("--show") == "all" ? show_all : arguments.integer("--show", 0, INT_MAX);
    if (arguments.has("--first") && problem.show > 1)
      throw InputError("--first gives one board, so --show can only be 0 or 1");
  }
  problem.every_placement = arguments.has("--every-placement");
  problem.attacks = arguments.has("--attacks");
}

// Everything but the board, WHERE and --queens.
DominateProblem read_common(const Arguments& arguments, bool is_sweep) {
  refuse_together(arguments, "--pieces", "--queens", "list all the pieces in --pieces, as in QQQQB");
  refuse_together(arguments, "--pieces", "--piece", "--pieces gives the pieces, and --piece asks how few are enough");
  DominateProblem problem;
  if (arguments.has("--pieces")) problem.pieces = parse_pieces(arguments.text("--pieces"));
  if (arguments.has("--piece")) problem.piece = piece_named(arguments.text("--piece"));
  if (arguments.has("--max-safe")) problem.max_safe = static_cast<int>(arguments.integer("--max-safe", 0, INT_MAX));
  problem.first = arguments.has("--first");
  problem.attack = read_attack_rules(arguments);
  problem.independent = arguments.has("--independent");
  problem.quadrants = arguments.has("--quadrants");
  problem.connected = arguments.has("--connected");
  problem.most = arguments.has("--most");
  if (arguments.has("--bishops")) problem.bishops = bishops_named(arguments.choice("--bishops", {"opposite", "same"}));
  if (arguments.has("--method")) problem.method = dominate_method_named(arguments.text("--method"));
  read_display(arguments, is_sweep, problem);
  return problem;
}

std::vector<DominateProblem> read_problems(const Arguments& arguments, bool is_sweep) {
  DominateProblem problem = read_common(arguments, is_sweep);
  const bool alike =
      !problem.pieces.empty() && std::ranges::count(problem.pieces, problem.pieces[0]) == std::ssize(problem.pieces);
  const Piece unnamed = alike ? problem.pieces[0] : problem.piece;
  std::vector<DominateProblem> problems;
  for (const Size size : read_sizes(arguments, is_sweep ? "--size" : "SIZE", max_lines_side)) {
    problem.size = size;
    problem.where = read_where(arguments, size, unnamed);
    if (!arguments.has("--queens")) {
      problems.push_back(problem);
      continue;
    }
    const std::string& text = arguments.text("--queens");
    const std::vector<int> numbers =
        text == "n" ? std::vector{std::min(size.rows, size.columns)} : parse_range(text, 1, most_pieces, "--queens");
    if (!is_sweep && numbers.size() > 1)
      throw InputError("--queens takes one number here; `queens sweep` takes a range");
    for (const int number : numbers) {
      problem.pieces.assign(number, problem.piece);
      problems.push_back(problem);
    }
  }
  return problems;
}

void answer(const Arguments& arguments, bool is_sweep) {
  const std::vector<DominateProblem> problems = read_problems(arguments, is_sweep);
  DominatePrinter printer(with_default_offset(arguments, problems.size() == 1 || is_one_for_each_side(problems)),
                          is_sweep);
  for (const DominateProblem& problem : problems) printer.require_printable(problem);
  std::optional<double> cell_time_limit;
  if (arguments.has("--cell-time-limit")) cell_time_limit = read_duration(arguments, "--cell-time-limit");
  RunOptions options = read_run_options(arguments);
  refuse_together(arguments, "--certificate", "--estimate", "an estimate proves nothing");
  if (arguments.has("--certificate")) {
    const std::string& name = arguments.text("--certificate");
    if (name.empty()) throw InputError("--certificate needs the name of a file, or -");
    options.certificate = name == "-" ? take_standard_output() : name;
  }
  if (arguments.has("--estimate")) {
    const bool as_json = arguments.choice("--format", {"text", "json"}) == "json";
    return print_estimate(estimate(problems, options, cell_time_limit), as_json);
  }
  // All is printed before the last call returns, since an automatic journal goes then.
  const auto print = [&, left = problems.size()](const DominateResult& result) mutable {
    printer.print(result);
    if (--left == 0) printer.finish();
  };
  if (is_sweep) {
    sweep(problems, cell_time_limit, options, print);
  } else {
    dominate(problems, options, print);
  }
}

void run_dominate(const Arguments& arguments) {
  refuse_together(arguments, "--queens", "--piece", "give a number of another piece as in --pieces 12N");
  answer(arguments, false);
}

void run_sweep(const Arguments& arguments) {
  if (!arguments.has("--queens") && !arguments.has("--pieces"))
    throw InputError("sweep needs --queens, such as 1..8, or --pieces");
  answer(arguments, true);
}

Options shared_options() {
  return join(
      {{{"--pieces", "LETTERS", "These pieces, from " + letters_of(pieces_by_rank()) + ": QQQQB, or with counts 4QB"},
        {"--max-safe", "S", "Count every placement that leaves at most S safe squares, not only the best"},
        {"--first", "", "Prove the best and give one placement, without counting"},
        {"--independent", "", "No piece may attack another"},
        {"--quadrants", "", "Exactly four queens, one in each quarter of an even board"},
        {"--connected", "", "The pieces must form one group under attack"},
        {"--most", "", "Leave as many safe squares as possible"},
        {"--bishops", "opposite|same", "The colours of the squares under the two bishops"}},
       attack_rule_options(),
       where_options(),
       {wall_option(), cover_option()},
       {{"--certificate", "FILE", "Write a proof of the answer, for `queens verify`; with - the answer goes to stderr"},
        {"--show", "M|all", "How many boards to show; the default is 3, or 120 on an SVG sheet"},
        {"--every-placement", "", "Show each rotation and reflection, not one board for a class"},
        {"--attacks", "", "Show how many piece lines cross each square"},
        {"--method", "lines|prices|squares|reference", "The default is the faster for the problem"}}});
}

}  // namespace

Command dominate_command() {
  return {
      "dominate", "Find the placements that leave the fewest safe squares, or the fewest pieces that leave none",
      "  $ queens dominate 8 --queens 4 --show 0\n  8x8, 4 queens: the best leaves 2 safe squares; 64 placements, 8 "
      "classes",
      join({{{"SIZE", "", "8, 5x12 (rows x columns), or a range such as 8..16", true},
             {"--queens", "K", "This many queens, placed ones included; n is the board's shorter side"},
             {"--piece", "PIECE", "Find how few of this piece are enough; the default is Q"}},
            shared_options(),
            {{"--format", "text|json|csv|bfile|grid|fen|svg", "How to print the result"},
             {"--value", "number|safe|placements|classes", "The quantity in a b-file"},
             offset_option()},
            run_options()}),
      run_dominate};
}

Command sweep_command() {
  return {"sweep", "Tabulate the fewest safe squares over boards and numbers of pieces",
          "  $ queens sweep --size 8 --queens 4\n  8x8, 4 queens: the best leaves 2 safe squares; 64 placements, 8 "
          "classes\n\n"
          "  Fewest safe squares (placements/classes)\n  board  4 queens\n  8x8    2 (64/8)",
          join({{{"--size", "SIZES", "A range such as 4..16, or one board", true},
                 {"--queens", "RANGE", "The numbers of pieces, such as 1..8"},
                 {"--piece", "PIECE", "The piece that --queens counts; the default is Q"},
                 {"--cell-time-limit", "TIME", "Show a cell that takes longer as a bound, and go on: 30s, 10m"}},
                shared_options(),
                {{"--format", "text|json|csv|svg", "How to print the cells; svg is a heat map"}},
                run_options()}),
          run_sweep};
}

}  // namespace queens::cli
