// A position as text and as SVG. `queens check` reads each of these back, apart from the grid of numbers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "queens/notation.hpp"

namespace queens {

struct Picture {
  Size size;
  Placement pieces;
  std::vector<Square> safe;  // under --total, occupied squares may be among them
  std::string caption;       // may be empty
  Where where;               // whose squares are marked
  std::vector<int> numbers;  // if any, one for each square in reading order; only SVG shows them
};

// A mark for each square, in reading order: #, x, + or a dot, as below.
std::string square_marks(Size size, const Where& where);

// The caption, then the board with its ranks and files, and a * on each safe square. A wall is #, and any
// other empty square x if no piece may stand there, or else + if it is one of those to cover. Ends in a newline.
std::string board_text(const Picture& picture, bool colour);

// A line per row, spaced: 1 for a queen, 0 for an empty square, and its letter for any other piece.
std::string grid_text(Size size, const Placement& pieces);

// A line per row, in aligned columns. `numbers` has one for each square, in reading order.
std::string number_grid(Size size, std::span<const int> numbers);

// A whole SVG document: one board, or a sheet of them under an optional title.
std::string svg(std::span<const Picture> pictures, std::string_view title = {});

// Text made safe for an XML element or attribute.
std::string xml_escaped(std::string_view text);

}  // namespace queens
