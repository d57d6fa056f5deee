// The input as numbered lines and their words, which is all that the readers of the notations share.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "queens/check.hpp"

namespace queens::reading {

inline constexpr auto npos = std::string_view::npos;

struct Line {
  int number = 0;
  std::string_view text;  // trimmed; empty if it held only separators
};
using Lines = std::span<const Line>;
using Words = std::vector<std::string_view>;
using Positions = std::vector<Position>;

// Without a byte-order mark, and with chess symbols and typographic dots, dashes and spaces made plain.
std::string plain_text(std::string_view text);

// Rules drawn with + or =, and comments that start with `# `, are left out.
std::vector<Line> split_lines(std::string_view text);

// Split at spaces, commas, semicolons, bars, brackets and quotes. With `keep_gaps`, two commas in a row hold an empty
// word, as does a comma at either end.
Words words_of(std::string_view text, bool keep_gaps = false);

bool is_number(std::string_view word);
bool is_letter(char c);
bool is_piece(char letter);
bool is_square_name(std::string_view word);     // such as d4, Qd4 or D4
bool is_written_square(std::string_view word);  // as we write one: its file is in lower case

// Shortened and quoted for a message.
std::string quoted(std::string_view word);

[[noreturn]] void fail(int line, std::string_view cause);

// Each finds the positions in its notation, and passes over the other lines.
Positions read_json(std::string_view text);
Positions read_fens(Lines lines, const ReadOptions& options);
Positions read_grids(Lines lines, const ReadOptions& options);
Positions read_square_lists(Lines lines, const ReadOptions& options);
Positions read_column_lists(Lines lines, const ReadOptions& options);

Position parse_fen(std::string_view text, int line);

}  // namespace queens::reading
