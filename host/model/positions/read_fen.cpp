// FEN, alone or among other words, as in a full record, a PGN tag or a CSV row.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "host/model/positions/text.hpp"
#include "queens/notation.hpp"

namespace queens::reading {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Captions hold slashes too: dates, paths, `1/8` and `n/k`. A word that is nearly FEN counts, so that it gets its
// error.
bool is_meant_as_fen(std::string_view word, bool starts_line, bool one_row) {
  const auto slashes = std::ranges::count(word, '/');
  const auto digits = std::ranges::count_if(word, is_digit);
  const auto pieces = std::ranges::count_if(word, [](char c) { return is_piece(c) || c == 'p' || c == 'P'; });
  const auto others = std::ssize(word) - slashes - digits - pieces;
  if (slashes == 0) {
    // A board of one row. Q7 could be a square, and 10Q a row of a grid.
    if (!starts_line || others > 0 || pieces == 0 || word[0] == '0') return false;
    if (one_row) return !is_written_square(word);
    return digits > 0 && !is_square_name(word) &&
           (word.find('0') == std::string_view::npos || word.find_first_of("23456789") != std::string_view::npos);
  }
  if (others > 0) return slashes >= 3 && 4 * others <= digits + pieces;
  if (pieces > 0) return starts_line || digits > 0;
  const std::string_view first_rank = word.substr(0, word.find('/'));
  return starts_line &&
         (slashes >= 3 || (word.ends_with(first_rank) && digits == (slashes + 1) * std::ssize(first_rank) &&
                           first_rank == std::to_string(slashes + 1)));
}

}  // namespace

Position parse_fen(std::string_view text, int line) {
  Position position{.notation = "FEN", .line = line};
  if (text.ends_with('/')) text.remove_suffix(1);
  Size& size = position.size;
  long long column = 0;
  long long run = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : '/';
    run = is_digit(c) ? 10 * run + (c - '0') : (column += run, 0);
    if (column + run > longest_checked_side)
      fail(line, fmt::format("a FEN row is wider than {}", longest_checked_side));
    if (is_piece(c)) {
      position.pieces.push_back({{size.rows, static_cast<int>(column++)}, parse_piece(c)});
    } else if (c == '/') {
      if (size.rows++ == 0) size.columns = static_cast<int>(column);
      if (column == 0) fail(line, fmt::format("row {} of the FEN is blank", size.rows));
      if (column != size.columns) {
        fail(line, fmt::format("row {} of the FEN has {} squares, but row 1 has {}", size.rows, column, size.columns));
      }
      column = 0;
    } else if (!is_digit(c)) {
      fail(line, fmt::format("{} in the FEN is not a piece; use K, Q, R, B or N", quoted({&c, 1})));
    }
  }
  return position;
}

Positions read_fens(Lines lines, const ReadOptions& options) {
  const bool one_row = options.size && options.size->rows == 1;
  Positions positions;
  for (const auto [number, text] : lines) {
    if (text.find_first_of("/KQRBNkqrbn") == std::string_view::npos) continue;
    const Words words = words_of(text);
    for (const std::string_view& word : words) {
      const bool alone = &word == words.data() && (words.size() == 1 || word.find('/') != std::string_view::npos);
      if (is_meant_as_fen(word, alone, one_row)) positions.push_back(parse_fen(word, number));
    }
  }
  return positions;
}

}  // namespace queens::reading
