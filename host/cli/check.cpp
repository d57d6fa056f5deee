#include "queens/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "host/cli/board_options.hpp"
#include "host/cli/check_text.hpp"
#include "host/cli/colour.hpp"
#include "host/cli/streams.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

ReadOptions read_options(const Arguments& arguments) {
  ReadOptions options{.knows_walls = arguments.has("--wall")};
  if (arguments.has("--size")) options.size = parse_size(arguments.text("--size"), longest_checked_side);
  if (arguments.has("--from")) {
    const std::string from =
        arguments.text("--from") == "center" ? "centre" : arguments.choice("--from", {"0", "1", "centre"});
    options.from_centre = from == "centre";
    if (!options.from_centre) options.first_column = from == "1" ? 1 : 0;
  }
  if (arguments.has("--lines")) {
    options.lines_together = arguments.choice("--lines", {"together", "apart"}) == "together";
  }
  if (arguments.has("--numbers")) {
    const std::initializer_list<std::string_view> names{"columns", "pairs", "squares", "unidom", "dimacs"};
    options.numbers =
        static_cast<Numbers>(std::ranges::find(names, arguments.choice("--numbers", names)) - names.begin());
  }
  return options;
}

// An argument that names no file is the position itself.
std::vector<Position> read_argument(const Arguments& arguments, std::vector<int>& captions) {
  const ReadOptions options = read_options(arguments);
  const std::string argument = arguments.has("INPUT") ? arguments.text("INPUT") : "-";
  std::error_code ignored;
  if (argument == "-" || std::filesystem::exists(argument, ignored) || ignored == std::errc::permission_denied) {
    return read_positions(read_input(argument), options, &captions);
  }
  try {
    return read_positions(argument, options, &captions);
  } catch (const InputError& error) {
    const std::string_view first_line = std::string_view(argument).substr(0, argument.find('\n'));
    throw InputError(fmt::format("there is no file {}; read as a position, {}", first_line, error.what()));
  }
}

CheckedPosition examine_as_asked(const Position& position, const Arguments& arguments, Bishops bishops) {
  CheckRequest request{.rules = read_attack_rules(arguments),
                       .attacks = arguments.has("--attacks"),
                       .independent = arguments.has("--independent"),
                       .quadrants = arguments.has("--quadrants"),
                       .connected = arguments.has("--connected"),
                       .bishops = bishops};
  try {
    request.where = read_where(arguments, position.size);
    return examine(position, request);
  } catch (const InputError& error) {
    throw InputError(fmt::format("line {}: {}", position.line, error.what()));
  }
}

void run_check(const Arguments& arguments) {
  const std::string format = arguments.choice("--format", {"text", "json", "fen", "grid", "svg"});
  const Bishops bishops =
      arguments.has("--bishops") ? bishops_named(arguments.choice("--bishops", {"opposite", "same"})) : Bishops::any;
  for (const char* const option : {"--attacks", "--independent", "--quadrants", "--bishops", "--total", "--torus",
                                   "--x-ray", "--connected", "--wall", "--cover"}) {
    const bool shows =
        format == "text" || format == "json" ||
        (format == "svg" && std::string_view("--total --torus --x-ray --wall --cover --attacks").contains(option));
    if (arguments.has(option) && !shows) throw InputError(fmt::format("--format {} cannot show {}", format, option));
  }
  std::vector<int> captions;
  const std::vector<Position> positions = read_argument(arguments, captions);
  constexpr size_t most_pictures = 1000;
  if (format == "svg" && positions.size() > most_pictures) {
    throw InputError(
        fmt::format("a sheet holds at most {} boards, and the input has {}", most_pictures, positions.size()));
  }

  if (format == "text") fmt::print("{}", captions_text(captions));
  const bool colour = stdout_has_colour();
  std::vector<Picture> pictures;
  for (const Position& position : positions) {
    const Size size = position.size;
    if ((format == "grid" || format == "svg") && std::max(size.rows, size.columns) > longest_detailed_side) {
      throw InputError(fmt::format("--format {} needs a board with sides up to {}", format, longest_detailed_side));
    }
    const char* const gap = &position == positions.data() ? "" : "\n";
    if (format == "fen") fmt::print("{}\n", fen(size, position.pieces));
    if (format == "grid") fmt::print("{}{}", gap, grid_text(size, position.pieces));
    if (format == "json") fmt::print("{}\n", to_json(examine_as_asked(position, arguments, bishops)));
    if (format == "text") fmt::print("{}{}", gap, check_text(examine_as_asked(position, arguments, bishops), colour));
    if (format == "svg") {
      const CheckedPosition checked = examine_as_asked(position, arguments, bishops);
      pictures.push_back({size, position.pieces, checked.result.safe_squares,
                          fmt::format("{} safe", checked.result.safe), checked.where, checked.attacks});
    }
  }
  if (format == "svg") fmt::print("{}", svg(pictures));
}

}  // namespace

Command check_command() {
  return {"check", "Read positions, and report their safe squares and attacking pairs",
          "  $ queens check 'b4, d3, a2, c1' --size 4 --format fen\n  1Q2/3Q/Q3/2Q1",
          join({{{"INPUT", "",
                  "A file or a position: FEN, grids, squares, pairs, columns, or any output of ours. Default: stdin"},
                 {"--size", "SIZE", "8, or 5x12 (rows x columns); a list of squares needs it"},
                 {"--from", "0|1|centre", "Where numbers count from, if they do not show it"},
                 {"--numbers", "KIND", "What a list of numbers holds: columns, pairs, squares, unidom or dimacs"},
                 {"--lines", "together|apart", "Whether lists on several lines are one position, or one each"},
                 {"--attacks", "", "Also show how many piece lines cross each square, ignoring blocking"}},
                attack_rule_options(),
                {wall_option(),
                 cover_option(),
                 {"--connected", "", "Also say whether the pieces form one group under attack"},
                 {"--independent", "", "Also say whether no piece attacks another"},
                 {"--quadrants", "", "Also say whether there are four queens, one in each quarter"},
                 {"--bishops", "opposite|same", "Also say whether there are two bishops, on such colours"},
                 {"--format", "text|json|fen|grid|svg", "A report, or the positions written another way"}}}),
          run_check};
}

}  // namespace queens::cli
