// The way in. Reads the notations that state their board exactly (FEN, our JSON and our SVG), and hands the rest on.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "host/model/positions/rows.hpp"

namespace queens::reading {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 5> set_names{"diagonal", "border", "corners", "black", "white"};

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

// Writes out each rectangle and named set, such as a1:d4 and border, as its squares.
std::string with_sets_named(std::string_view text, Size size) {
  std::string named;
  for (size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = text.starts_with("# ") ? text.find('\n') : text.find_first_of(" \t\n,;|\"'()[]{}");
    length = std::clamp<size_t>(length, 1, text.size());
    const std::string_view word = text.substr(0, length);
    const size_t colon = word.find(':');
    const bool is_rectangle = is_letter(word[0]) && colon < length - 1 && is_digit(word[colon - 1]);
    const bool is_set = is_rectangle || std::ranges::count(set_names, word) > 0;
    named += is_set ? fmt::to_string(fmt::join(names(parse_squares(word, size), size), " ")) : std::string(word);
    if (named.size() > most_position_bytes) throw InputError("the sets name too many squares");
  }
  return named;
}

// In a set, a caption that names a square is more likely a list with a slip in it.
void refuse_named_squares(const Row& row, Size size) {
  for (const Cell cell : row.cells) {
    const size_t letters = std::ranges::find_if_not(cell, is_letter) - cell.begin();
    if (letters == 0 || letters > 1 + file_name(size.columns - 1).size() || !number_of(cell.substr(letters))) continue;
    fail(row.line, "'{:.24}' is in no list of squares; mend the line, or start it with '# '", cell);
  }
}

std::vector<Position> read_all(std::string_view text, const Request& options, std::vector<int>* captions) {
  if (text.size() > most_position_bytes) fail(1, "the input is past the limit of {} MiB", most_position_bytes >> 20);
  if (is_in('\0', text)) throw InputError("the input is UTF-16 or not text; save it as UTF-8");
  if (holds_only(text, " \t\r\n")) throw InputError("the input is empty");
  std::string plain = plain_text(text);
  std::vector<Position> positions;
  read_json_and_svg(plain, positions);
  if (options.is_set()) plain = with_sets_named(plain, *options.size);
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
  std::ranges::stable_sort(positions, {}, &Position::line);
  read_lists(rows, options, positions);
  for (const Row& row : options.is_set() ? Rows(rows) : Rows()) {
    if (row.kind == Kind::caption && !row.taken) refuse_named_squares(row, *options.size);
  }
  const int top = rows.empty() ? 1 : rows[0].line;
  if (positions.empty() && options.is_set()) fail(top, "no squares; expected names, pairs of numbers or a grid");
  if (positions.empty()) fail(top, "no position; expected FEN, a grid of . 0 1 and Q, squares, pairs or columns");
  std::ranges::stable_sort(positions, {}, &Position::line);
  // A diagram with its FEN or its list beside it is one position.
  const auto same = [](auto& a, auto& b) {
    return a.notation != b.notation && a.size == b.size && a.pieces == b.pieces;
  };
  positions.erase(std::unique(positions.begin(), positions.end(), same), positions.end());
  for (const auto& [size, pieces, notation, line] : positions) {
    const Size wanted = options.size.value_or(size);
    const char* const source = options.is_set() ? "the question is about" : "--size says";
    if (size != wanted) fail(line, "the board is {}, but {} {}", size_name(size), source, size_name(wanted));
  }
  if (options.is_set() && positions.size() > 1) fail(positions[1].line, "a second grid or list starts here; keep one");
  int last_line = 0;
  for (const Row& row : captions != nullptr ? Rows(rows) : Rows()) {
    if (row.line > last_line) captions->push_back(row.line);
    if (row.taken && !captions->empty() && captions->back() == row.line) captions->pop_back();
    last_line = std::max(last_line, row.last_line);
  }
  return positions;
}

}  // namespace
}  // namespace queens::reading

namespace queens {

std::vector<Position> read_positions(std::string_view text, const ReadOptions& options, std::vector<int>* captions) {
  return reading::read_all(text, {options}, captions);
}

Placement read_placed_pieces(std::string_view text, Size size, Piece unnamed, std::vector<int>* captions) {
  return reading::read_all(text, {{.size = size, .knows_walls = true}, reading::Goal::placed_pieces, unnamed},
                           captions)[0]
      .pieces;
}

std::vector<Square> read_squares(std::string_view text, Size size, std::vector<int>* captions) {
  const std::vector<Position> sets = reading::read_all(text, {{.size = size}, reading::Goal::squares}, captions);
  std::vector<Square> squares;
  for (const PlacedPiece marked : sets[0].pieces) squares.push_back(marked.square);
  return squares;
}

}  // namespace queens
