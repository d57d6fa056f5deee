// Chooses the notation. Boards outrank lists, since a board's caption often names squares or holds numbers.
#include <fmt/core.h>

#include <algorithm>

#include "host/model/positions/text.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace reading {
namespace {

// Our pictures carry each board's FEN.
Positions read_svg(Lines lines) {
  constexpr std::string_view opening = "<desc>";
  Positions positions;
  for (const auto [number, text] : lines) {
    for (size_t at = 0; (at = text.find(opening, at)) != std::string_view::npos;) {
      at += opening.size();
      positions.push_back(parse_fen(text.substr(at, text.find('<', at) - at), number));
      positions.back().notation = "SVG";
    }
  }
  return positions;
}

Positions read_boards(Lines lines, const ReadOptions& options) {
  Positions positions = read_fens(lines, options);
  // The FEN of a single row can pass for a grid.
  std::vector<Line> others(lines.begin(), lines.end());
  for (Line& line : others) {
    if (std::ranges::binary_search(positions, line.number, {}, &Position::line)) line.text = "FEN";
  }
  Positions grids = read_grids(others, options);
  std::ranges::move(grids, std::back_inserter(positions));
  std::ranges::stable_sort(positions, {}, &Position::line);
  // A diagram with its FEN for a caption is one position.
  const auto repeats = std::ranges::unique(positions, [](const Position& a, const Position& b) {
    return a.notation != b.notation && a.size == b.size && a.pieces == b.pieces;
  });
  positions.erase(repeats.begin(), repeats.end());
  return positions;
}

Positions read_lists(Lines lines, const ReadOptions& options) {
  Positions positions = read_square_lists(lines, options);
  return positions.empty() ? read_column_lists(lines, options) : positions;
}

Positions read_any(std::string_view text, const ReadOptions& options) {
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (holds("{") && holds("\":") && !holds("<svg")) return read_json(text);
  std::vector<Line> lines = split_lines(text);
  if (holds("<svg")) return read_svg(lines);
  Positions positions = read_boards(lines, options);
  if (positions.empty()) positions = read_lists(lines, options);
  if (!positions.empty()) return positions;
  // As in `Solution: 0 4 7 5` or `queens = [0, 4, 7, 5]`.
  for (Line& line : lines) line.text.remove_prefix(line.text.find_last_of(":=") + 1);
  return read_lists(lines, options);
}

}  // namespace
}  // namespace reading

std::vector<Position> read_positions(std::string_view text, const ReadOptions& options) {
  using namespace reading;
  if (text.size() > most_position_bytes) {
    throw InputError(fmt::format("the input is past the limit of {} MiB", most_position_bytes >> 20));
  }
  if (text.find('\0') != std::string_view::npos) throw InputError("the input is UTF-16 or not text; save it as UTF-8");
  const std::string plain = plain_text(text);
  Positions positions = read_any(plain, options);
  if (positions.empty()) {
    const std::vector<Line> lines = split_lines(plain);
    const auto first = std::ranges::find_if(lines, [](Line line) { return !line.text.empty(); });
    if (first == lines.end()) throw InputError("the input is empty");
    fail(first->number, fmt::format("no position in {} or after it; expected FEN, a grid, squares such as Qa8, or "
                                    "column numbers",
                                    quoted(first->text)));
  }
  for (const Position& position : positions) {
    const Size size = position.size;
    if (options.size && size != *options.size) {
      fail(position.line,
           fmt::format("the board is {}, but --size says {}", size_name(size), size_name(*options.size)));
    }
    if (std::max(size.rows, size.columns) > longest_checked_side) {
      fail(position.line, fmt::format("a board's side may be at most {}", longest_checked_side));
    }
  }
  return positions;
}

}  // namespace queens
