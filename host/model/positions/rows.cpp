#include "host/model/positions/rows.hpp"

#include <fmt/ranges.h>

#include <charconv>

namespace queens::reading {
namespace {

constexpr int most_rows = 2 * longest_checked_side;

char ascii_for(std::string_view symbol) {
  for (const std::string_view alike : {" \ufeff\u200b\ufe0e\ufe0f\u00a0\u202f", ".·⋅•□⬜", "*■⬛", "-–—−", "\"“”",
                                       "'‘’", "|│┃║", "+─━═┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝", "K♔♚", "Q♕♛", "R♖♜", "B♗♝", "N♘♞"}) {
    if (symbol.size() > 1 && alike.contains(symbol)) return alike[0];
  }
  return '?';
}

bool is_followed_by(Cell cell, char c) { return !cell.empty() && *std::to_address(cell.end()) == c; }
bool ends_word(char c) { return !is_digit(c) && is_in(c, " \t`&\\,;|:=()[]{}\""); }

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// The lines that we print round a board. A headline starts with the board's size.
bool starts_report(std::string_view line) {
  const size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const auto goes_on = [&](std::string_view words) { return line.substr(digits).starts_with(words); };
  const bool is_headline = goes_on("x") && line.contains(" with ");
  if (digits > 0) return is_headline || goes_on(" safe square") || goes_on(" attacking pair");
  if (goes_on("Read ")) return line.contains(", line ");
  return goes_on("Safe: ") || goes_on("Finished by ") || goes_on("Lines passed over");
}

struct Splitter {
  std::vector<Row> rows;
  Row row;
  std::vector<std::pair<int, size_t>> brackets;  // the line and the first row of each that is open
  int line = 0;
  bool filled = false;  // whether anything has come since the last delimiter
  bool tabs_delimit = false, after_rule = false;

  void add_line(std::string_view text) {
    ++line;
    const std::string_view content = trimmed(text);
    if (content.starts_with("# ") && !holds_only(content, "#.-_*+QqXx "))
      return;  // a comment, and no grid drawn with #
    const bool is_rule = holds_only(content, "+=-|: ") && !holds_only(content, "-| ");
    const bool within_frame = !std::exchange(after_rule, is_rule) && is_in('+', content);
    if (is_rule || holds_only(text, " ")) {
      if (brackets.empty() && !within_frame) row.gap = std::max(row.gap, Gap::blank);
      return;
    }
    const bool is_report = starts_report(content);
    tabs_delimit = text.find_first_of(" ,;|[({") == text.npos;
    filled = filled && !brackets.empty();
    const size_t first_row = rows.size();
    add_text(text);
    if (brackets.empty() && !filled && !row.cells.empty() && !content.ends_with('|')) add_cell("");
    // Within brackets a row wraps, unless the lines are those of a matrix.
    const bool in_matrix = brackets.size() == 1 && row.cells.size() > 2 && row.line == line;
    if (brackets.empty() || (in_matrix && std::ranges::all_of(row.cells, mark_of))) end_row();
    if (!rows.empty() && rows.back().last_line == line) rows.back().continues = content.ends_with(',');
    for (Row& each : Rows(rows).subspan(first_row)) each.reported = is_report;
  }

  // Quotes hold one cell, or else act as brackets.
  void add_text(std::string_view text) {
    for (size_t length = 0; !text.empty(); text.remove_prefix(std::max<size_t>(length, 1))) {
      const size_t closing = is_in(text[0], "\"'") ? text.find(text[0], 1) : text.npos;
      const bool is_quoted = closing != text.npos;
      length = is_quoted ? closing + 1 : std::ranges::find_if(text, ends_word) - text.begin();
      const Cell word = is_quoted ? trimmed(text.substr(1, closing - 1)) : text.substr(0, length);
      if (length == 0) {
        add_sign(text[0]);
      } else if (is_quoted && std::ranges::any_of(word, ends_word)) {
        open();
        add_text(word);
        close();
      } else if (word != "and") {
        add_cell(word);
      }
    }
  }

  void add_sign(char c) {
    if (is_in(c, "([{")) return open();
    if (is_in(c, ":=") || (c == ')' && brackets.empty())) return end_label();
    if (is_in(c, ")]}")) return close();
    const bool by_semicolons = !row.cells.empty() && is_followed_by(row.cells[0], ';');
    if (is_in(c, ";|") && !brackets.empty() && !by_semicolons) return end_row();  // as in [0 1; 1 0], but not [0; 1; 0]
    if (!is_in(c, tabs_delimit && brackets.empty() ? "\t" : ",;|")) return;
    const bool is_edge = row.cells.empty() && (!brackets.empty() || (c == '|' && !row.framed));
    if (!filled && !is_edge) add_cell("");
    row.framed = row.framed || c == '|';
    filled = false;
  }

  void add_cell(Cell cell) {
    if (row.cells.empty()) row.line = line;
    row.last_line = line;
    row.cells.push_back(cell);
    filled = true;
  }

  void end_row() {
    filled = true;
    if (row.cells.empty()) return;
    if (rows.size() >= most_rows) fail(line, "the input has too many rows");
    row.framed = row.framed || !brackets.empty();
    // [.Q.., ...Q] lists whole rows, but [10, 11] does not.
    const auto is_sure = [](Cell cell) { return !number_of(cell) || cell[0] == '0'; };
    const bool may_list_rows = !brackets.empty() && !row.introduces && std::ranges::all_of(row.cells, is_packed);
    if (!may_list_rows || std::ranges::none_of(row.cells, is_sure)) return rows.push_back(std::exchange(row, {}));
    for (const Cell cell : row.cells) rows.push_back({{cell}, {}, row.line, row.last_line});
    row = {};
  }

  void end_label() {
    row.introduces = !row.cells.empty();
    end_row();
    if (!rows.empty() && rows.back().last_line == line) rows.back().introduces = true;
  }

  void open() {
    if (brackets.size() > 16) fail(line, "the brackets are nested too deeply");
    if (!row.cells.empty()) end_label();
    brackets.emplace_back(line, rows.size());
  }

  void close() {
    if (brackets.empty()) fail(line, "a bracket is closed that was never opened");
    end_row();
    const Rows inside = Rows(rows).subspan(brackets.back().second);
    brackets.pop_back();
    if (inside.size() < 2) return;
    for (Row& each : inside) each.enclosed = true;
    inside[0].gap = row.gap = Gap::end;
  }
};

bool is_mark(char c) { return is_piece(c) || is_in(c, "01.-_*Xx#+"); }
std::string text_of(const Row& row) { return fmt::to_string(fmt::join(row.cells, "")); }
size_t letters_in(Cell cell) { return std::ranges::find_if_not(cell, is_letter) - cell.begin(); }

// How many numbers are run together in a cell, as in 2-0-3-1. A decimal is none, nor are the three of a date or
// version.
size_t numbers_within(Cell cell) {
  size_t runs = 0;
  for (size_t at = 0; at < cell.size(); ++at) runs += is_digit(cell[at]) && (at == 0 || !is_digit(cell[at - 1]));
  const bool is_short_list = runs == 3 && cell.size() == 5;
  return runs > 3 || ((runs == 2 || is_short_list) && !is_in('.', cell)) ? runs : 0;
}

Kind kind_of(const Row& row, size_t longest_file) {
  size_t filled = 0, numbers = 0, squares = 0, bits = 0, marks = 0, packed = 0, words = 0, joined = 0;
  for (const Cell cell : row.cells) {
    if (cell.empty()) continue;
    const bool is_number = number_of(cell).has_value();
    ++filled;
    numbers += is_number;
    (is_number ? bits : marks) += mark_of(cell) != 0;
    if (is_number || mark_of(cell)) continue;
    const size_t letters = letters_in(cell);
    const bool has_file = letters > 0 && letters <= 1 + longest_file;
    squares += has_file && number_of(cell.substr(letters)) > 0 && cell[letters] != '0';
    packed += is_packed(cell) || (cell.size() > 2 && std::ranges::count(cell, '.') + 1 == std::ssize(cell));  // or ..W.
    words += letters > 2;
    joined += numbers_within(cell);
  }
  if (numbers == filled) return Kind::numbers;
  if (squares == filled) return Kind::squares;
  if (numbers == 0 && is_heading(row)) return Kind::caption;
  // Beside its squares, a row of a grid may have its coordinate at one end or both.
  const Cell first = row.cells[0];
  const bool has_rank = !mark_of(first) && (number_of(first) || first.size() == 1);
  const size_t ranks = !has_rank ? 0 : first == row.cells.back() && (filled > 3 || packed > 0) ? 2 : 1;
  if (marks + packed > 0 && marks + packed + bits + ranks >= filled) return Kind::marks;
  // Taken for a caption, data with a slip in it would be lost.
  const bool is_pair = filled == 2 && (row.framed ? words == 0 : is_followed_by(first, ','));
  const auto is_most = [&](size_t count) { return count > 2 && 2 * count > filled; };
  if (is_most(marks + bits) && marks + bits >= std::max<size_t>(numbers, words > 0 ? 4 : 3)) return Kind::marks;
  const bool is_mangled = joined > 0 && joined + numbers + squares >= (words > 0 ? 2 * words + 2 : 3);
  if (is_most(numbers) || is_most(squares) || is_mangled) return Kind::spoilt;
  const auto is_field = [](Cell cell) { return is_followed_by(cell, ',') && number_of(cell); };
  const bool has_extra_word = filled == 3 && numbers == 2 && std::ranges::any_of(row.cells, is_field);
  return (is_pair && numbers == 1) || has_extra_word ? Kind::half_pair : Kind::caption;
}

// 'r' or 'c' for a name of that coordinate, '?' for one that may count from the bottom, and otherwise 0.
char axis_named(Cell cell) {
  std::string word(cell.substr(0, 8));
  for (char& c : word) c = static_cast<char>(std::tolower(c));
  if (word == "row" || word == "r" || word == "y" || word == "i") return 'r';
  if (word == "column" || word == "col" || word == "c" || word == "x" || word == "j") return 'c';
  return word == "file" || word == "rank" ? '?' : '\0';
}

// Two names side by side give the order, as in `col,row` or `Queens at (x, y)`. Any other header of a table of two
// columns leaves it unknown.
Axes axes_named(const Row& row, const Row& next) {
  std::string names;
  for (const Cell cell : row.cells) {
    if (!cell.empty()) names += axis_named(cell);
  }
  if (row.kind != Kind::caption && names.size() != 2) return Axes::unnamed;
  const size_t row_first = names.find("rc"), column_first = names.find("cr");
  if (row_first != column_first) return row_first < column_first ? Axes::row_first : Axes::column_first;
  const bool heads_table = row.kind == Kind::caption && row.cells.size() == 2 && names.size() == 2 &&
                           next.kind == Kind::numbers && next.cells.size() == 2 && next.line > row.last_line;
  const bool has_fields = heads_table && !holds_only({row.cells[0].end(), row.cells[1].begin()}, " ");
  return has_fields || names.contains("??") ? Axes::unknown : Axes::unnamed;
}

void follow_headers(Rows rows) {
  const auto is_no_rule = [](const Row& row) { return row.kind != Kind::marks || !holds_only(text_of(row), "-"); };
  Axes axes = Axes::unnamed;
  for (size_t at = 0; at < rows.size(); ++at) {
    Row& row = rows[at];
    row.axes = axes;
    if (at + 1 == rows.size() || (row.kind != Kind::caption && row.kind != Kind::marks)) continue;
    const Row& next = rows[at + 2 == rows.size() || is_no_rule(rows[at + 1]) ? at + 1 : at + 2];
    const Axes named = next.kind == Kind::marks ? Axes::unnamed : axes_named(row, next);
    if (named == Axes::unnamed) continue;
    axes = named;
    row.kind = Kind::caption;  // though x and r are also marks
  }
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain;
  for (size_t at = text.starts_with("\ufeff") ? 3 : 0, end = at + 1; at < text.size(); at = end++) {
    while ((text[at] & 0xc0) == 0xc0 && end < text.size() && (text[end] & 0xc0) == 0x80) ++end;  // one UTF-8 character
    char c = is_in(text[at], "\r\f") ? '\n' : text[at];
    if ((c < ' ' || c > '~') && !is_in(c, "\t\n")) c = ascii_for(text.substr(at, end - at));
    if (text.substr(at, 2) != "\r\n") plain += c;
  }
  return plain;
}

std::vector<Row> split_rows(std::string_view text) {
  if (std::ranges::count(text, '\n') > most_rows) fail(most_rows + 1, "the input has too many lines");
  Splitter splitter;
  for (const auto line : text | std::views::split('\n')) splitter.add_line({line.begin(), line.end()});
  if (!splitter.brackets.empty()) fail(splitter.brackets[0].first, "a bracket is never closed");
  return std::move(splitter.rows);
}

std::optional<int> number_of(Cell cell) {
  if (cell.empty() || !is_digit(cell[cell.size() > 1 && cell[0] == '-' ? 1 : 0])) return {};
  double value = 2e9;  // kept if it is out of range
  const char* const end = std::from_chars(cell.begin(), cell.end(), value).ptr;
  value = std::clamp(value, -2e9, 2e9);
  return end == cell.end() && value == static_cast<int>(value) ? std::optional<int>(value) : std::nullopt;
}

char mark_of(Cell cell) {
  if (cell.size() == 2 && is_piece(cell[0]) && cell[1] == '*') cell.remove_suffix(1);  // as we draw a safe piece
  if (cell.size() < 2) return cell.empty() ? ' ' : is_mark(cell[0]) ? static_cast<char>(std::toupper(cell[0])) : '\0';
  const auto number = is_in(cell[1], ".eE") ? number_of(cell) : std::nullopt;
  if (number == 1 || cell == "True" || cell == "true" || cell == "TRUE") return '1';
  return number == 0 || cell == "False" || cell == "false" || cell == "FALSE" ? '0' : '\0';
}

bool is_packed(Cell cell) {
  if (cell.size() < 2 || (is_digit(cell[0]) && mark_of(cell)) || !std::ranges::all_of(cell, is_mark)) return false;
  if (is_in('+', cell) || (is_in('#', cell) && std::ranges::any_of(cell, is_digit))) return false;  // `1+` and `#1`
  return letters_in(cell) < cell.size() || std::ranges::max(cell) <= 'Z' || holds_only(cell, "x");  // `Bk` is a word
}

Cells characters(const Cells& cells) {
  Cells each;
  for (const char& c : cells | std::views::join) each.emplace_back(&c, 1);
  return each;
}

size_t coordinates_in(std::span<const Cell> cells) {
  const auto value = [&](size_t at) {
    const Cell cell = at < cells.size() ? cells[at] : "";
    if (cell.size() == 1 && is_letter(cell[0])) return std::tolower(cell[0]) - 'a' + 1;
    return number_of(cell.substr(letters_in(cell))).value_or(-9);
  };
  const int step = value(0) > 1 || value(1) == 0 ? -1 : 1;
  int count = 1;
  while (value(count) >= 0 && value(count) == value(count - 1) + step) ++count;
  const int least = std::min(value(0), value(count - 1));
  return least == 0 || least == 1 ? count : 0;
}

bool is_heading(const Row& row) {
  const std::span cells(std::ranges::find_if_not(row.cells, is_blank), row.cells.end());
  const size_t count = coordinates_in(cells);
  const bool is_all = std::ranges::all_of(cells.subspan(count), is_blank) || (count == 26 && cells[count] == "aa");
  return is_all && (count > 2 || (count > 0 && cells[0] == "a"));
}

void classify(std::vector<Row>& rows, const Request& options) {
  const size_t longest_file = file_name(options.size ? options.size->columns - 1 : 0).size();
  const bool is_dimacs = options.numbers == Numbers::dimacs;
  // A line of one of these, packed or spaced, is a rule unless a grid is drawn with it.
  const char* const signs = options.is_set() ? "-_" : "-_*#";
  std::string rules[2] = {signs, signs};
  for (Row& row : rows) {
    Cells& cells = row.cells;
    const auto has_point = [&](size_t at) { return is_in('.', cells[at]) && number_of(cells[at]); };
    const bool is_item = cells.size() > 2 && cells[0].ends_with('.') && has_point(0) && !has_point(1);  // `2. 1 3 0 2`
    if (is_item || (is_dimacs && cells[0] == "v" && cells.size() > 1)) cells.erase(cells.begin());
    row.kind = row.taken || (is_dimacs && cells[0] == "c") ? Kind::caption : kind_of(row, longest_file);
    const std::string text = row.kind == Kind::marks ? text_of(row) : "";
    std::erase_if(rules[cells.size() > 1], [&](char c) { return is_in(c, text) && !holds_only(text, {&c, 1}); });
  }
  follow_headers(rows);
  const bool one_column = rows.size() == 1 || (options.size && options.size->columns == 1);
  int line_above = 0, numbers_in_a_row = 0;
  for (Row& row : rows) {
    Row& next = &row == &rows.back() ? row : (&row)[1];
    const bool leads = &next != &row && next.line == row.last_line;
    const bool shares_line = std::exchange(line_above, row.last_line) == row.line || leads;
    // One mark or number is an aside, as in `Calls : 1` and `[1] 2 4 1 3`.
    const bool is_lone = row.cells.size() == 1 && (row.kind == Kind::numbers || mark_of(row.cells[0]));
    const bool is_entry = row.kind == Kind::numbers && row.enclosed && row.label.empty() && !row.introduces;
    const bool is_aside = is_lone && (shares_line ? !is_entry : row.kind == Kind::marks && !one_column);
    const bool may_be_pair = row.kind == Kind::numbers && row.framed && !row.enclosed && !row.introduces;
    if (is_aside) row.kind = may_be_pair ? Kind::half_pair : Kind::caption;
    // A time of day has three, but 2:0:3:1 is a list.
    numbers_in_a_row =
        is_lone && leads && next.cells[0].data() == row.cells[0].end() + 1 && row.introduces ? numbers_in_a_row + 1 : 0;
    if (numbers_in_a_row == 3) fail(row.line, "colons do not part a list; use commas, or start the line with '# '");
    const bool is_short = row.introduces ? row.cells.size() < 3 : is_lone && !row.enclosed && !next.framed;
    const bool is_prose = row.introduces && row.kind == Kind::caption;
    const bool is_label = leads && next.kind != Kind::caption && (is_short || is_prose);
    const bool is_rule = row.kind == Kind::marks && holds_only(text_of(row), rules[row.cells.size() > 1]);
    if (!is_label && !is_rule) continue;
    next.gap = std::max({next.gap, row.gap, is_label ? Gap::none : Gap::blank});
    if (is_label) next.label = row.introduces ? row.cells[0] : row.label;
    row.cells.clear();
  }
  std::erase_if(rows, [](const Row& row) { return row.cells.empty(); });
}

}  // namespace queens::reading
