#include "host/model/positions/rows.hpp"

#include <fmt/ranges.h>

#include <charconv>

namespace queens::reading {
namespace {

constexpr int most_rows = 2 * longest_checked_side;

char ascii_for(std::string_view symbol) {
  for (const std::string_view alike : {" \ufeff\u200b\ufe0e\ufe0f\u00a0\u202f", ".·⋅•□⬜", "*■⬛", "-–—−", "\"“”",
                                       "'‘’", "|│┃║", "+─━═┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝", "K♔♚", "Q♕♛", "R♖♜", "B♗♝", "N♘♞"}) {
    if (symbol.size() > 1 && alike.find(symbol) != alike.npos) return alike[0];
  }
  return '?';
}

bool is_followed_by(Cell cell, char c) { return !cell.empty() && *std::to_address(cell.end()) == c; }
bool ends_word(char c) { return !is_digit(c) && is_in(c, " \t`&\\,;|:=()[]{}\""); }

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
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
    if (content.starts_with("# ") && !holds_only(content, "#.-_*Qq ")) return;  // a comment, and no grid drawn with #
    const bool is_rule = holds_only(content, "+=-|: ") && !holds_only(content, "-| ");
    const bool within_frame = !std::exchange(after_rule, is_rule) && is_in('+', content);
    if (is_rule || holds_only(text, " ")) {
      if (brackets.empty() && !within_frame) row.gap = std::max(row.gap, Gap::blank);
      return;
    }
    tabs_delimit = text.find_first_of(" ,;|[({") == text.npos;
    filled = filled && !brackets.empty();
    add_text(text);
    if (brackets.empty() && !filled && !row.cells.empty() && !content.ends_with('|')) add_cell("");
    // Within brackets a row wraps, unless the lines are those of a matrix.
    const bool in_matrix = brackets.size() == 1 && row.cells.size() > 2 && row.line == line;
    if (brackets.empty() || (in_matrix && std::ranges::all_of(row.cells, mark_of))) end_row();
    if (!rows.empty() && rows.back().last_line == line) rows.back().continues = content.ends_with(',');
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

bool is_mark(char c) { return is_piece(c) || is_in(c, "01.-_*Xx"); }
std::string text_of(const Row& row) { return fmt::to_string(fmt::join(row.cells, "")); }
size_t letters_in(Cell cell) { return std::ranges::find_if_not(cell, is_letter) - cell.begin(); }

Kind kind_of(const Row& row, size_t longest_file) {
  size_t filled = 0, numbers = 0, squares = 0, bits = 0, marks = 0, packed = 0, words = 0;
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
  return is_most(numbers) || is_most(squares) || (is_pair && numbers == 1) ? Kind::spoilt : Kind::caption;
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
  return letters_in(cell) < cell.size() || std::ranges::max(cell) <= 'Z';  // `bank` is a word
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

void classify(std::vector<Row>& rows, const ReadOptions& options) {
  const size_t longest_file = file_name(options.size ? options.size->columns - 1 : 0).size();
  const bool is_dimacs = options.numbers == Numbers::dimacs;
  std::string rules[2] = {"-_*", "-_*"};  // a line of these, packed or spaced, is a rule unless a grid is drawn so
  for (Row& row : rows) {
    Cells& cells = row.cells;
    const auto has_point = [&](size_t at) { return is_in('.', cells[at]) && number_of(cells[at]); };
    const bool is_item = cells.size() > 2 && cells[0].ends_with('.') && has_point(0) && !has_point(1);  // `2. 1 3 0 2`
    if (is_item || (is_dimacs && cells[0] == "v" && cells.size() > 1)) cells.erase(cells.begin());
    row.kind = row.taken || (is_dimacs && cells[0] == "c") ? Kind::caption : kind_of(row, longest_file);
    const std::string text = row.kind == Kind::marks ? text_of(row) : "";
    std::erase_if(rules[cells.size() > 1], [&](char c) { return is_in(c, text) && !holds_only(text, {&c, 1}); });
  }
  const bool one_column = rows.size() == 1 || (options.size && options.size->columns == 1);
  int line_above = 0;
  for (Row& row : rows) {
    Row& next = &row == &rows.back() ? row : (&row)[1];
    const bool leads = &next != &row && next.line == row.last_line;
    const bool shares_line = std::exchange(line_above, row.last_line) == row.line || leads;
    // One mark or number is an aside, as in `Calls : 1` and `[1] 2 4 1 3`.
    const bool is_lone = row.cells.size() == 1 && (row.kind == Kind::numbers || mark_of(row.cells[0]));
    const bool is_entry = row.kind == Kind::numbers && row.enclosed && row.label.empty() && !row.introduces;
    const bool is_aside = is_lone && (shares_line ? !is_entry : row.kind == Kind::marks && !one_column);
    const bool may_be_pair = row.kind == Kind::numbers && row.framed && !row.enclosed && !row.introduces;
    if (is_aside) row.kind = may_be_pair ? Kind::spoilt : Kind::caption;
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
