#include "host/model/positions/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "queens/errors.hpp"

namespace queens::reading {
namespace {

constexpr std::string_view separators = " \t\f,;|[](){}\"'`";

constexpr std::array<bool, 256> is_separator = [] {
  std::array<bool, 256> table{};
  for (const char c : separators) table[static_cast<unsigned char>(c)] = true;
  return table;
}();

// Each symbol, then what it stands for.
constexpr std::pair<std::string_view, std::string_view> symbols[] = {
    {"\ufeff", ""}, {"\u200b", ""}, {"\u00a0", " "}, {"·", "."}, {"…", "..."}, {"–", "-"}, {"—", "-"},
    {"−", "-"},     {"“", "\""},    {"”", "\""},     {"♔", "K"}, {"♕", "Q"},   {"♖", "R"}, {"♗", "B"},
    {"♘", "N"},     {"♚", "K"},     {"♛", "Q"},      {"♜", "R"}, {"♝", "B"},   {"♞", "N"}};

// Where the next row of a nested list such as [[0, 1], [1, 0]] starts.
size_t next_row(std::string_view text) {
  for (size_t close = text.find(']'); close != npos; close = text.find(']', close + 1)) {
    const size_t next = text.find_first_not_of(", ", close + 1);
    if (next != npos && text[next] == '[') return next;
  }
  return text.size();
}

// Spreadsheets and NumPy write 3 as 3.0, 3. or 3.000e+00.
std::string_view without_point(std::string_view word) {
  const std::string_view whole = word.substr(0, word.find_first_not_of("0123456789"));
  std::string_view rest = word.substr(whole.size());
  if (rest.ends_with("e+00") || rest.ends_with("E+00")) rest.remove_suffix(4);
  const bool is_zero = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == npos);
  return !whole.empty() && is_zero ? whole : word;
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r') {
      if (!text.substr(at).starts_with("\r\n")) plain += '\n';
      continue;
    }
    const auto* const symbol =
        static_cast<unsigned char>(text[at]) < 0x80
            ? std::end(symbols)
            : std::ranges::find_if(
                  symbols, [&](const auto& known) { return text.substr(at).starts_with(known.first); });
    if (symbol == std::end(symbols)) {
      plain += text[at];
    } else {
      plain += symbol->second;
      at += symbol->first.size() - 1;
    }
  }
  return plain;
}

std::vector<Line> split_lines(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    const bool is_rule = line.find_first_not_of("+=-|: ") == npos && line.find_first_of("+=:") != npos;
    // A grid drawn with # is for its reader to refuse.
    if (is_rule || (line.starts_with("# ") && line.find_first_not_of("#.-Qq ") != npos)) continue;
    if (line.find_first_not_of(separators) == npos) line = {};
    do {
      if (std::ssize(lines) == 2LL * longest_checked_side) fail(number, "the input has too many lines");
      lines.push_back({number, line.substr(0, next_row(line))});
      line.remove_prefix(lines.back().text.size());
    } while (!line.empty());
  }
  return lines;
}

Words words_of(std::string_view text, bool keep_gaps) {
  Words words;
  bool field_is_empty = true;
  for (size_t at = 0; at < text.size();) {
    size_t end = at;
    while (end < text.size() && !is_separator[static_cast<unsigned char>(text[end])]) ++end;
    const bool ends_field = end == at && (text[at] == ',' || text[at] == ';');
    if (end > at || (keep_gaps && ends_field && field_is_empty)) words.push_back(text.substr(at, end - at));
    field_is_empty = ends_field || (field_is_empty && end == at);
    at = std::max(end, at + 1);
  }
  if (keep_gaps && field_is_empty && !words.empty()) words.emplace_back();
  if (words.size() > 1 && text.find_first_of(".+") != npos) std::ranges::transform(words, words.begin(), without_point);
  return words;
}

bool is_number(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char c) { return c >= '0' && c <= '9'; });
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_square_name(std::string_view word) {
  const size_t letters = std::ranges::find_if_not(word, is_letter) - word.begin();
  return letters > 0 && letters <= 3 && is_number(word.substr(letters)) && word[letters] != '0';
}

bool is_written_square(std::string_view word) {
  return is_square_name(word) && std::ranges::find_if_not(word, is_letter)[-1] >= 'a';
}

bool is_piece(char letter) { return std::string_view("KQRBNkqrbn").find(letter) != npos; }

std::string quoted(std::string_view word) {
  constexpr size_t longest = 24;
  std::string shown(word.substr(0, longest));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("'{}{}'", shown, word.size() > longest ? "..." : "");
}

void fail(int line, std::string_view cause) { throw InputError(fmt::format("line {}: {}", line, cause)); }

}  // namespace queens::reading
