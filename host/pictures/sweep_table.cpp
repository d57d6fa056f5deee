#include "host/pictures/sweep_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "host/pictures/headlines.hpp"
#include "host/pictures/heat_map.hpp"
#include "host/pictures/picture.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

struct Table {
  explicit Table(std::span<const DominateResult> cells) : sample(cells.front().problem) {
    for (const DominateResult& cell : cells) {
      rows[cell.problem.size][cell.pieces.size()] = &cell;
      headings[cell.pieces.size()] = pieces_name(cell.pieces);
      unfinished = unfinished || !cell.complete;
    }
  }

  std::string title() const {
    // A count of forbidden squares may differ from board to board.
    DominateProblem rules = sample;
    rules.most = false;
    rules.where = {};
    std::string text = sample.most ? "Most safe squares" : "Fewest safe squares";
    if (!rules_name(rules).empty()) text += ", " + rules_name(rules);
    return sample.where.empty() ? text : text + ", on limited squares";
  }

  const DominateProblem& sample;
  std::map<Size, std::map<size_t, const DominateResult*>> rows;
  std::map<size_t, std::string> headings;
  bool unfinished = false;
};

std::string figure(const DominateResult& cell, std::string_view at_most, std::string_view at_least) {
  if (cell.complete) return cell.safe ? std::to_string(*cell.safe) : "-";
  if (cell.safe_so_far == 0 && !cell.problem.most) return "0";  // nothing is better, so only the counts are open
  return cell.safe_so_far ? fmt::format("{}{}", cell.problem.most ? at_least : at_most, *cell.safe_so_far) : "?";
}

std::string counts(const DominateResult& cell) {
  if (!cell.complete) return "unfinished";
  return cell.counts && cell.safe ? to_string(cell.counts->placements) + "/" + to_string(cell.counts->classes) : "";
}

}  // namespace

std::string table_text(std::span<const DominateResult> cells) {
  const Table table(cells);
  std::vector<std::vector<std::string>> lines{{"board"}};
  for (const auto& [number, heading] : table.headings) lines[0].push_back(heading);
  for (const auto& [size, row] : table.rows) {
    lines.push_back({size_name(size)});
    for (const auto& [number, heading] : table.headings) {
      const std::string detail = row.contains(number) ? counts(*row.at(number)) : "";
      lines.back().push_back((row.contains(number) ? figure(*row.at(number), "<=", ">=") : "") +
                             (detail.empty() ? "" : " (" + detail + ")"));
    }
  }
  std::vector<size_t> widths(lines[0].size());
  for (const auto& line : lines) {
    for (size_t column = 0; column < line.size(); ++column)
      widths[column] = std::max(widths[column], line[column].size());
  }
  std::string text = table.title() + (table.sample.first ? "\n" : " (placements/classes)\n");
  for (const auto& line : lines) {
    for (size_t column = 0; column < line.size(); ++column)
      text += fmt::format("{:<{}}  ", line[column], widths[column]);
    text.replace(text.find_last_not_of(' ') + 1, std::string::npos, "\n");
  }
  return text;
}

std::string heat_map_svg(std::span<const DominateResult> cells) {
  const Table table(cells);
  constexpr int left = 70;
  constexpr int top = 72;
  constexpr int cell_height = 46;
  int cell_width = 84;
  int highest = 1;
  for (const DominateResult& cell : cells) {
    cell_width = std::max(
        cell_width, 12 + 7 * static_cast<int>(std::max(counts(cell).size(), pieces_name(cell.pieces).size() * 3 / 2)));
    highest = std::max(highest, cell.safe.value_or(0));
  }
  const int width = std::max({460, 11 * static_cast<int>(table.title().size()),
                              left + cell_width * static_cast<int>(table.headings.size()) + 20});
  std::string body = heat_map::text_at(width / 2, 30, 19, table.title());
  int x = left;
  for (const auto& [number, heading] : table.headings)
    body += heat_map::text_at((x += cell_width) - cell_width / 2, top - 10, 14, heading);
  int y = top;
  for (const auto& [size, row] : table.rows) {
    body += heat_map::text_at(left / 2 + 4, y + 28, 14, size_name(size));
    for (const auto& [number, cell] : row) {
      x = left + cell_width * static_cast<int>(std::distance(table.headings.begin(), table.headings.find(number)));
      // On a log scale, since the small values are the interesting ones.
      const double share = std::log1p(cell->safe.value_or(0)) / std::log1p(highest);
      body += heat_map::box(x + 1, y + 1, cell_width - 2, cell_height - 2,
                            !cell->complete ? "url(#unfinished)"
                            : cell->safe    ? heat_map::shade(share)
                                            : "#f2f2f2");
      const std::string ink = share > 0.55 ? " fill=\"#fff\"" : "";
      body +=
          heat_map::text_at(x + cell_width / 2, y + 22, 17, figure(*cell, "≤ ", "≥ "), ink + " font-weight=\"bold\"");
      body += heat_map::text_at(x + cell_width / 2, y + 38, 11, counts(*cell), ink);
    }
    y += cell_height;
  }
  constexpr int swatches = 40;
  for (int swatch = 0; swatch < swatches; ++swatch)
    body += heat_map::box(left + 5 * swatch, y + 14, 6, 12, heat_map::shade(swatch / (swatches - 1.0)));
  const std::string_view from_left = " text-anchor=\"start\"";
  body +=
      heat_map::text_at(left - 10, y + 25, 12, "0") +
      heat_map::text_at(left + 5 * swatches + 8, y + 25, 12, fmt::format("{} safe (log scale)", highest), from_left);
  y += 28;
  if (!table.sample.first)
    body += heat_map::text_at(left, y += 18, 12, "Under each figure: placements/classes.", from_left);
  if (table.unfinished)
    body += heat_map::text_at(left, y += 18, 12, "Hatched cells are unfinished, and show only a bound.", from_left);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">\n"
      "<defs><pattern id=\"unfinished\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\" "
      "patternTransform=\"rotate(45)\"><rect width=\"3\" height=\"8\" "
      "fill=\"#d8d8d8\"/></pattern></defs>\n{2}{3}</svg>\n",
      width, y + 16, heat_map::box(0, 0, width, y + 16, "#fff"), body);
}

}  // namespace queens
