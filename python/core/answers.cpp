#include "python/core/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "host/pictures/by_square.hpp"
#include "host/pictures/headlines.hpp"
#include "host/pictures/sheet.hpp"
#include "host/pictures/sweep_table.hpp"

namespace queens::python {
namespace {

// A board too large to draw shows its caption alone.
Drawing board_drawing(Size size, const std::string& caption, const std::function<Picture()>& picture) {
  if (std::max(size.rows, size.columns) > longest_detailed_side) return {[=] { return caption; }};
  return {[=] { return board_text(picture(), /*colour=*/false); }, [=] { return svg(std::vector{picture()}); }};
}

std::string first_sheet(DominateResult result) {
  if (result.boards.size() > boards_on_a_sheet) {
    result.boards.resize(boards_on_a_sheet);
    result.boards_truncated = true;
  }
  return result.boards.empty() ? "" : sheet_svg({&result, 1});
}

}  // namespace

Answer answer_for(const CountResult& result) {
  return {to_json(result),
          {[=] { return headline(result) + '\n' + by_square_text(result); },
           [=] { return result.by_square.empty() ? "" : heat_map_svg(result); }}};
}

Answer answer_for(DominateResult result) {
  const auto kept = std::make_shared<const DominateResult>(std::move(result));
  Answer answer{to_json(*kept), {[=] { return headline(*kept); }, [=] { return first_sheet(*kept); }}};
  for (const DominateBoard& board : kept->boards) {
    answer.boards.push_back(
        board_drawing(kept->problem.size, "", [kept, &board] { return picture_of(kept->problem, board); }));
  }
  return answer;
}

Answer answer_for(const SolveProblem& problem, SolveResult result) {
  Answer answer;
  write_json(problem, result, [&](std::string_view text) { answer.json += text; });
  const Size size{problem.size, problem.size};
  if (result.queens.empty()) {
    answer.drawing.text = [=] { return size_name(size) + ": there is no solution"; };
    return answer;
  }
  const std::string caption = fmt::format("{}, seed {}", counted(size.rows, "queen"), result.seed);
  answer.drawing = board_drawing(size, caption, [=, columns = std::move(result.queens)] {
    Picture picture{.size = size, .caption = caption, .where = problem.where};
    for (int row = 0; row < size.rows; ++row) picture.pieces.push_back({{row, columns[row]}});
    return picture;
  });
  return answer;
}

Answer answer_for(const CheckedPosition& checked) {
  const Position& position = checked.position;
  Picture picture{position.size, position.pieces, checked.result.safe_squares, "", checked.where, checked.attacks};
  picture.caption =
      counted(checked.result.safe, "safe square") + ", " + counted(checked.result.attacking_pairs, "attacking pair");
  return {to_json(checked), board_drawing(position.size, picture.caption, [=] { return picture; })};
}

Answers sweep_answers(std::vector<DominateResult> cells) {
  std::ranges::sort(cells, {},
                    [](const DominateResult& cell) { return std::pair(cell.problem.size, cell.pieces.size()); });
  Answers answers{"sweep"};
  for (DominateResult& cell : cells) {
    answers.each.push_back(answer_for(cell));
    cell.boards = {};
  }
  answers.table = {[=] { return table_text(cells); }, [=] { return heat_map_svg(cells); }};
  return answers;
}

}  // namespace queens::python
