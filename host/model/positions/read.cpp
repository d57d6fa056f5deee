// Reads the notations that state their board exactly (FEN, our JSON and our SVG), and hands the rest on.
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/model/positions/rows.hpp"

namespace queens::reading {
namespace {

using nlohmann::json;

// Captions hold slashes too: dates, paths, `1/8` and `n/k`. What is nearly FEN counts, so that it gets its error.
bool is_fen(Cell cell, bool is_alone, bool is_everything, std::optional<Size> size) {
  if (!is_alone && !is_in('/', cell)) return false;
  const auto slashes = std::ranges::count(cell, '/'), digits = std::ranges::count_if(cell, is_digit);
  const auto pieces = std::ranges::count_if(cell, is_piece), others = std::ssize(cell) - slashes - digits - pieces;
  if (others > 0 || slashes > 2) return slashes > 2 && 4 * others <= digits + pieces && (pieces > 0 || is_alone);
  const bool is_usual = pieces > 0 && digits > 0 && (slashes == 2 || std::ranges::max(cell) <= 'Z');
  // The shortest could be a date, a square or a row of a grid.
  const bool fits = is_alone && (size ? size->rows == slashes + 1 : is_everything) && !cell.starts_with('0');
  return slashes > 0 ? is_usual || fits : is_usual && fits && (size || is_digit(cell[0]));
}

Position parse_fen(std::string_view text, const char* notation, int line) {
  Position position{.notation = notation, .line = line};
  auto& [rows, columns] = position.size;
  int column = 0, run = 0;
  for (const char c : std::string(text) + (text.ends_with('/') ? "" : "/")) {
    run = is_digit(c) ? 10 * run + (c - '0') : (column += run, 0);
    if (column + run > longest_checked_side) fail(line, "a FEN row is wider than {}", longest_checked_side);
    if (is_piece(c)) position.pieces.push_back({{rows, column++}, parse_piece(c)});
    if (is_piece(c) || is_digit(c)) continue;
    if (c != '/') fail(line, "'{}' in the FEN is not a piece", c);
    if (rows++ == 0) columns = column;
    if (column == 0) fail(line, "row {} of the FEN is blank", rows);
    if (column != columns) fail(line, "row {} of the FEN has {} squares, but row 1 has {}", rows, column, columns);
    column = 0;
  }
  return position;
}

// Returns whether the object is in our form.
bool read_object(const json& object, int line, std::vector<Position>& positions) {
  const auto add_fen = [&](const json& board) {
    const std::string text = board.contains("fen") ? board["fen"].get<std::string>() : "";
    if (!text.empty()) positions.push_back(parse_fen(text.substr(0, text.find(' ')), "JSON", line));
  };
  add_fen(object);
  if (object.contains("boards")) std::ranges::for_each(object["boards"], add_fen);
  const json& queens = object.contains("queens") ? object["queens"] : object;
  const bool has_columns = queens.is_array() && !queens.empty() && (queens[0].is_number() || queens[0].is_null());
  if (!has_columns) return object.contains("fen") || object.contains("version");
  const auto number = [&](const json& value, int least, int most, const char* what) {
    if (value.is_number() && value >= least && value <= most && value == value.get<int>()) return value.get<int>();
    fail(line, "{} must be a whole number from {} to {}", what, least, most);
  };
  const int rows = number(object.value("rows", json(queens.size())), 1, longest_checked_side, "rows");
  const int columns = number(object.value("columns", json(queens.size())), 1, longest_checked_side, "columns");
  if (std::ssize(queens) != rows) fail(line, "\"queens\" has {} entries for {} rows", queens.size(), rows);
  Placement& pieces = positions.emplace_back(Position{{rows, columns}, {}, "JSON", line}).pieces;
  for (int row = 0; row < rows; ++row) {
    if (!queens[row].is_null()) pieces.push_back({{row, number(queens[row], 0, columns - 1, "each column")}});
  }
  return true;
}

// Blanks out what it has read, so that whatever is left is still accounted for.
void read_json_and_svg(std::string& text, std::vector<Position>& positions) {
  std::istringstream stream(text);
  int line = 1;
  for (size_t at = 0, end = 0, counted = 0; (at = text.find_first_of("{<", at)) != text.npos; at = end) {
    line += static_cast<int>(std::count(&text[std::exchange(counted, at)], &text[at], '\n'));
    end = at + 1;
    const std::string_view rest = std::string_view(text).substr(at);
    const size_t key = rest[0] == '{' ? rest.find_first_not_of(" \t\n", 1) : rest.npos;
    bool is_ours = rest.starts_with("<svg");
    if (is_ours) {
      const std::string_view svg = rest.substr(0, rest.find("</svg>"));
      for (size_t tag = 0; (tag = svg.find("<desc>", tag + 1)) != svg.npos;) {
        positions.push_back(parse_fen(svg.substr(tag + 6, svg.find('<', tag + 1) - tag - 6), "SVG", line));
      }
      end = std::min(at + svg.size() + 6, text.size());
    } else if (key != rest.npos && rest[key] == '"' && is_in(':', rest.substr(rest.find('"', key + 1) + 1, 2))) {
      try {
        json object;
        end = (stream.seekg(static_cast<std::streamoff>(at)) >> object).tellg();
        is_ours = read_object(object, line, positions);
      } catch (const json::exception&) {
        fail(line, "the JSON is malformed or cut short");
      }
    }
    if (is_ours) std::replace_if(&text[at], &text[end], [](char c) { return c != '\n'; }, ' ');
  }
}

}  // namespace
}  // namespace queens::reading

std::vector<queens::Position> queens::read_positions(std::string_view text, const ReadOptions& options,
                                                     std::vector<int>* captions) {
  using namespace reading;
  if (text.size() > most_position_bytes) fail(1, "the input is past the limit of {} MiB", most_position_bytes >> 20);
  if (is_in('\0', text)) throw InputError("the input is UTF-16 or not text; save it as UTF-8");
  if (holds_only(text, " \t\r\n")) throw InputError("the input is empty");
  std::string plain = plain_text(text);
  std::vector<Position> positions;
  read_json_and_svg(plain, positions);
  std::vector<Row> rows = split_rows(plain);
  for (Row& row : rows) {
    for (const Cell cell : row.cells) {
      if (!is_fen(cell, row.cells.size() == 1, rows.size() == 1, options.size)) continue;
      positions.push_back(parse_fen(cell, "FEN", row.line));
      row.taken = true;
    }
  }
  classify(rows, options);
  read_grids(rows, options, positions);
  read_lists(rows, options, positions);
  const int top = rows.empty() ? 1 : rows[0].line;
  if (positions.empty()) fail(top, "no position; expected FEN, a grid of . 0 1 and Q, squares, pairs or columns");
  std::ranges::stable_sort(positions, {}, &Position::line);
  // A diagram with its FEN or its list beside it is one position.
  const auto same = [](auto& a, auto& b) {
    return a.notation != b.notation && a.size == b.size && a.pieces == b.pieces;
  };
  positions.erase(std::unique(positions.begin(), positions.end(), same), positions.end());
  for (const auto& [size, pieces, notation, line] : positions) {
    const Size wanted = options.size.value_or(size);
    if (size != wanted) fail(line, "the board is {}, but --size says {}", size_name(size), size_name(wanted));
  }
  int last_line = 0;
  for (const Row& row : captions != nullptr ? Rows(rows) : Rows()) {
    if (row.line > last_line) captions->push_back(row.line);
    if (row.taken && !captions->empty() && captions->back() == row.line) captions->pop_back();
    last_line = std::max(last_line, row.last_line);
  }
  return positions;
}
