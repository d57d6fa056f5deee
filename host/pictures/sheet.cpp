#include "host/pictures/sheet.hpp"

#include <fmt/format.h>

#include <utility>

#include "host/pictures/headlines.hpp"

namespace queens {

Picture picture_of(const DominateProblem& problem, const DominateBoard& board, std::string caption) {
  Picture picture{problem.size, board.placement, board.safe_squares, std::move(caption), problem.where};
  for (const std::vector<int>& row : board.attacks) picture.numbers.append_range(row);
  return picture;
}

std::string sheet_svg(std::span<const DominateResult> results) {
  std::vector<Picture> pictures;
  for (const DominateResult& result : results) {
    int number = 0;
    for (const DominateBoard& board : result.boards) {
      std::string caption =
          results.size() > 1 ? search_label({result.problem.size, result.pieces}) : std::to_string(++number);
      caption += fmt::format(": {} safe", board.safe_squares.size());
      if (!result.problem.every_placement && result.counts) caption += ", " + counted(board.orbit, "placement");
      pictures.push_back(picture_of(result.problem, board, caption));
    }
  }
  if (results.size() > 1) return svg(pictures, rules_name(results[0].problem));
  return svg(pictures, headline(results[0]) +
                           (results[0].boards_truncated ? fmt::format(" (the first {})", pictures.size()) : ""));
}

}  // namespace queens
