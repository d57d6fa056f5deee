// Lists of squares, and of each row's column.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "host/model/positions/text.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::reading {
namespace {

// Whether the line is a list of such words. One that mostly is has a slip in it, and is no caption.
bool is_list(Line line, const Words& words, bool (*fits)(std::string_view), std::string_view what) {
  const auto count = std::ranges::count_if(words, fits);
  if (count == std::ssize(words)) return count > 0;
  if (4 * count >= 3 * std::ssize(words) && line.text.find_first_of(":=") == std::string_view::npos) {
    fail(line.number, fmt::format("{} is not {}", quoted(*std::ranges::find_if_not(words, fits)), what));
  }
  return false;
}

PlacedPiece parse_placed(std::string_view word, Size size, int line) {
  // From the 53rd file on, `bc3` is a square, so there a piece's letter must be a capital.
  const bool named = is_letter(word[1]) && word[0] != 'a' && word[0] != 'A' &&
                     (size.columns <= 52 || std::isupper(static_cast<unsigned char>(word[0])) != 0);
  try {
    return {parse_square(word.substr(named ? 1 : 0), size), named ? parse_piece(word[0]) : Piece::queen};
  } catch (const InputError& error) {
    fail(line, error.what());
  }
}

constexpr int no_queen = -1;

struct Columns {
  int line = 0;
  std::vector<int> values;
};

bool is_column(std::string_view word) { return word.empty() || is_number(word); }

// As in 15863724.
bool is_packed(std::string_view word) {
  const auto permutes = [&](std::string_view digits) {
    return std::ranges::is_permutation(word, digits.substr(0, word.size()));
  };
  return word.size() >= 3 && (permutes("0123456789") || permutes("123456789"));
}

std::vector<Columns> find_columns(Lines lines, std::optional<Size> size) {
  std::vector<Columns> lists;
  for (const Line line : lines) {
    Words words = words_of(line.text, true);
    // A gap is an empty row where the size bears that out, and otherwise a closing comma.
    while (!words.empty() && words.back().empty() && (!size || std::ssize(words) != size->rows)) words.pop_back();
    const bool has_number = std::ranges::any_of(words, is_number);
    if (!has_number || !is_list(line, words, is_column, "a column number")) continue;
    if (words.size() == 1 && is_packed(words[0]) && (!size || std::ssize(words[0]) == size->rows) &&
        lines.size() < 100) {
      const std::string_view digits = words[0];
      words.clear();
      for (size_t at = 0; at < digits.size(); ++at) words.push_back(digits.substr(at, 1));
    }
    lists.push_back({line.number});
    for (const std::string_view word : words) {
      int value = no_queen;
      if (!word.empty() && std::from_chars(word.begin(), word.end(), value).ec != std::errc{}) {
        fail(line.number, fmt::format("column {} is past the limit of {}", quoted(word), longest_checked_side));
      }
      lists.back().values.push_back(value);
    }
  }
  // Lone numbers are one list written downwards, or captions beside longer lists.
  const auto is_lone = [](const Columns& list) { return list.values.size() == 1; };
  if (!std::ranges::all_of(lists, is_lone)) {
    std::erase_if(lists, is_lone);
  } else if (!lists.empty() && (!size || size->rows > 1)) {
    for (size_t at = 1; at < lists.size(); ++at) lists[0].values.push_back(lists[at].values[0]);
    lists.resize(1);
  }
  return lists;
}

// A 0 shows that the columns count from 0, and the board's width that they count from 1.
int first_column_of(const std::vector<Columns>& lists, const ReadOptions& options) {
  if (options.first_column) return *options.first_column;
  const auto any_holds = [&](auto value_for) {
    return std::ranges::any_of(
        lists, [&](const Columns& list) { return std::ranges::count(list.values, value_for(list)) > 0; });
  };
  if (any_holds([](const Columns&) { return 0; })) return 0;
  if (any_holds([&](const Columns& list) { return options.size ? options.size->columns : std::ssize(list.values); }))
    return 1;
  fail(lists[0].line,
       "the columns could count from 0 or from 1; pass --from 0 or --from 1, and --size unless the board is square");
}

}  // namespace

Positions read_square_lists(Lines lines, const ReadOptions& options) {
  Positions positions;
  bool continues = false;
  bool all_lone = true;
  for (const Line line : lines) {
    if (std::ranges::none_of(line.text, is_letter)) continue;
    Words words = words_of(line.text);
    std::erase(words, "and");
    if (!words.empty() && words.back().ends_with('.')) words.back().remove_suffix(1);
    if (!is_list(line, words, is_square_name, "a square, such as d4 or Qd4")) continue;
    if (!options.size) fail(line.number, fmt::format("a list of squares such as {} needs --size", quoted(words[0])));
    if (positions.empty() || !options.lines_together.value_or(continues)) {
      positions.push_back({*options.size, {}, "a list of squares", line.number});
    }
    for (const std::string_view word : words)
      positions.back().pieces.push_back(parse_placed(word, *options.size, line.number));
    continues = line.text.ends_with(',');
    all_lone = all_lone && positions.back().pieces.size() == 1;
  }
  if (all_lone && positions.size() > 1 && !options.lines_together) {
    fail(positions[1].line,
         "a square to a line could be one position or several; pass --lines together or --lines apart");
  }
  for (Position& position : positions) {
    std::ranges::sort(position.pieces);
    const auto twice = std::ranges::adjacent_find(position.pieces, {}, &PlacedPiece::square);
    if (twice == position.pieces.end()) continue;
    fail(position.line, fmt::format("two pieces stand on {}", square_name(twice->square, position.size)));
  }
  return positions;
}

Positions read_column_lists(Lines lines, const ReadOptions& options) {
  const std::vector<Columns> lists = find_columns(lines, options.size);
  if (lists.empty()) return {};
  const int first = first_column_of(lists, options);
  Positions positions;
  for (const auto& [line, values] : lists) {
    const int rows = static_cast<int>(values.size());
    Position position{options.size.value_or(Size{rows, rows}), {}, fmt::format("columns from {}", first), line};
    if (rows != position.size.rows)
      fail(line, fmt::format("{} columns are listed, but --size has {} rows", rows, position.size.rows));
    position.pieces.reserve(rows);
    for (int row = 0; row < rows; ++row) {
      if (values[row] == no_queen && options.size) continue;
      if (values[row] == no_queen)
        fail(line, fmt::format("entry {} is blank; for a row with no queen, pass --size", row + 1));
      if (!position.size.contains({row, values[row] - first})) {
        fail(line,
             fmt::format("column {} is off the {} board, counting from {}{}", values[row], size_name(position.size),
                         first, options.size ? "" : "; for another shape, pass --size"));
      }
      position.pieces.push_back({{row, values[row] - first}});
    }
    positions.push_back(std::move(position));
  }
  return positions;
}

}  // namespace queens::reading
