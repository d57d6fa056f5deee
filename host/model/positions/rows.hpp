// The text is split once into rows of cells, by its punctuation alone, and each row is given a kind. The readers of the
// notations then take rows. A row that looks like data is either taken or refused; the others are captions.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "host/model/pieces.hpp"
#include "queens/check.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::reading {

using Cell = std::string_view;  // empty if blank; it points into the text, so the space between cells is known
using Cells = std::vector<Cell>;
// `spoilt` is a list with a slip in it, and `half_pair` what may be a pair with one.
enum class Kind : char { caption, marks, numbers, pairs, squares, spoilt, half_pair };
enum class Axes : char { unnamed, row_first, column_first, unknown };  // what a header says of the pairs below it
enum class Gap : char { none, blank, end };  // a blank line or a rule may lie within a board; a bracket ends one

// A line, or the part of one that brackets, quotes or a colon set apart. Within brackets it may wrap.
struct Row {
  Cells cells;
  Cell label;  // the first word of what introduces it, as in `Solution 2: ...` or `queen(...)`
  int line = 0, last_line = 0;
  Kind kind = Kind::caption;
  Gap gap = Gap::none;  // above it
  Axes axes = Axes::unnamed;
  bool reported = false;    // on a line of our own reports, which name squares that hold no piece
  bool open_ended = false;  // it ended in blanks that may be empty rows
  bool framed = false;      // by bars or brackets, so a blank at its edge is a square
  bool enclosed = false;    // in brackets with other rows
  bool introduces = false;  // a colon, an equals sign or a bracket follows it
  bool continues = false;   // its line ends with a comma
  bool taken = false;
};
using Rows = std::span<Row>;

enum class Goal : char { positions, placed_pieces, squares };  // the last two are one set on a known board
struct Request : ReadOptions {
  Goal goal = Goal::positions;
  Piece unnamed = Piece::queen;
  bool is_set() const { return goal != Goal::positions; }
};

std::string plain_text(std::string_view text);  // printable ASCII, also for chess symbols and frames
std::vector<Row> split_rows(std::string_view text);
void classify(std::vector<Row>& rows, const Request& options);  // also folds labels and rules into the next row
void read_grids(Rows rows, const Request& options, std::vector<Position>& positions);
void read_lists(Rows rows, Request options, std::vector<Position>& positions);

inline bool is_blank(Cell cell) { return cell.empty(); }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_in(char c, std::string_view set) { return set.contains(c); }
// A small a or s is far more often a file, a word or seconds.
inline bool is_piece(char c) { return row_for_letter(c) != nullptr && !is_in(c, "as"); }
inline bool holds_only(std::string_view text, std::string_view set) { return text.find_first_not_of(set) == set.npos; }
std::optional<int> number_of(Cell cell);             // also written as 3.0 or 3e+00
char mark_of(Cell cell);                             // one square of a grid, a space if it is blank, or else 0
bool is_packed(Cell cell);                           // several squares, as in .Q..
Cells characters(const Cells& cells);                // each as a cell
size_t coordinates_in(std::span<const Cell> cells);  // how many of the first run 1 2 3, 2 1 0 or a b c
bool is_heading(const Row& row);                     // coordinates, and nothing else

template <class... Values>
[[noreturn]] void fail(int line, fmt::format_string<Values...> cause, Values&&... values) {
  throw InputError(fmt::format("line {}: {}", line, fmt::format(cause, std::forward<Values>(values)...)));
}

}  // namespace queens::reading
