#include "host/cli/dominate_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/pictures/headlines.hpp"
#include "host/pictures/sheet.hpp"
#include "host/pictures/where_text.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

std::string board_report(const DominateResult& result, size_t index, bool colour) {
  const DominateBoard& board = result.boards[index];
  const Size size = result.problem.size;
  const std::string caption = result.problem.every_placement || result.problem.first
                                  ? fmt::format("Placement {}", index + 1)
                                  : fmt::format("Class {} ({})", index + 1, counted(board.orbit, "placement"));
  std::string text = board_text(picture_of(result.problem, board, caption), colour);
  // More than a line of names says less than the stars on the board.
  constexpr size_t most_listed = 20;
  if (board.safe_squares.size() > most_listed) {
    text += fmt::format("Safe: {} squares\n", board.safe_squares.size());
  } else if (!board.safe_squares.empty()) {
    text += fmt::format("Safe: {}\n", fmt::join(names(board.safe_squares, size), " "));
  }
  std::vector<std::string> finishers;
  for (auto next = board.finishers.begin(); next != board.finishers.end();) {
    const Piece piece = next->piece;
    std::vector<Square> squares;
    for (; next != board.finishers.end() && next->piece == piece; ++next) squares.push_back(next->square);
    finishers.push_back(fmt::format("a {} on {}", name_of(piece), fmt::join(names(squares, size), " or ")));
  }
  if (!finishers.empty()) text += fmt::format("Finished by {}\n", fmt::join(finishers, "; "));
  std::vector<int> crossing;
  for (const std::vector<int>& row : board.attacks) crossing.append_range(row);
  return crossing.empty() ? text : text + "Lines crossing each square:\n" + number_grid(size, crossing);
}

bool knows_pieces(const DominateResult& result) { return result.safe || !result.pieces.empty(); }

}  // namespace

std::string boards_left_out(const DominateResult& result) {
  if (!result.boards_truncated) return "";
  const Count all = result.problem.every_placement ? result.counts->placements : result.counts->classes;
  return fmt::format(
      "Shown: {} of {}; {}", result.boards.size(), to_string(all),
      result.boards_kept ? "the journal kept no more, so the rest need a fresh run" : "--show all gives the rest");
}

void print_report(const DominateResult& result, bool colour) {
  fmt::print("{}\n", headline(result));
  for (const auto& [safe, counts] : result.by_safe) fmt::print("  {} safe: {}\n", safe, counts_name(counts));
  for (size_t index = 0; index < result.boards.size(); ++index) fmt::print("\n{}", board_report(result, index, colour));
  if (result.boards_truncated && result.problem.show > 0) fmt::print("\n{}\n", boards_left_out(result));
}

const char* const dominate_csv_header =
    "rows,columns,pieces,number,complete,safe,placements,classes,safe_at_most,safe_at_least,rules,method,backend,"
    "seconds,piece,place,forbid,only,wall,cover";

std::string csv_line(const DominateResult& result) {
  const DominateProblem& problem = result.problem;
  const auto cell = [](std::optional<int> value) { return value ? std::to_string(*value) : ""; };
  std::string rules = rules_name(problem);
  if (problem.max_safe) rules += fmt::format("{}max-safe {}", rules.empty() ? "" : ", ", *problem.max_safe);
  std::ranges::replace(rules, ',', ';');
  return fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{:.6f},{},{}", problem.size.rows, problem.size.columns,
                     letters_of(result.pieces), knows_pieces(result) ? std::to_string(result.pieces.size()) : "",
                     result.complete, cell(result.safe), result.counts ? to_string(result.counts->placements) : "",
                     result.counts ? to_string(result.counts->classes) : "",
                     problem.most ? "" : cell(result.safe_so_far), problem.most ? cell(result.safe_so_far) : "", rules,
                     result.method, result.report.backend, result.report.seconds,
                     problem.pieces.empty() ? letters_of({problem.piece}) : "",
                     where_cells(problem.where, problem.size, /*letters=*/true));
}

}  // namespace queens::cli
