#include "host/pictures/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "queens/notation.hpp"

namespace queens {
namespace {

size_t index_of(Square square, Size size) { return static_cast<size_t>(square.row) * size.columns + square.column; }

// A character per square, in reading order.
std::string letters(Size size, const Placement& pieces, std::string squares) {
  for (const auto [square, piece] : pieces) squares[index_of(square, size)] = static_cast<char>(piece);
  return squares;
}

bool is_piece(char mark) { return mark >= 'A' && mark <= 'Z'; }

std::string coloured(char mark, bool colour) {
  if (!colour) return {mark};
  const char* const style = mark == '*' ? "1;32" : is_piece(mark) ? "1" : "2";
  return fmt::format("\x1b[{}m{}\x1b[0m", style, mark);
}

}  // namespace

std::string square_marks(Size size, const Where& where) {
  std::string marks(index_of({size.rows, 0}, size), '.');
  const auto mark = [&](const std::vector<Square>& squares, char sign) {
    for (const Square square : squares) marks[index_of(square, size)] = sign;
  };
  if (where.cover) mark(*where.cover, '+');
  if (where.only) {
    const std::string allowed = std::exchange(marks, std::string(marks.size(), 'x'));
    for (const Square square : *where.only) marks[index_of(square, size)] = allowed[index_of(square, size)];
  }
  mark(where.forbid, 'x');
  mark(where.wall, '#');
  return marks;
}

std::string board_text(const Picture& picture, bool colour) {
  const Size size = picture.size;
  const std::string squares = letters(size, picture.pieces, square_marks(size, picture.where));
  std::vector<bool> safe(squares.size());
  for (const Square square : picture.safe) safe[index_of(square, size)] = true;
  // An occupied square that is safe shows as Q*, which needs a wider gap.
  const bool starred =
      std::ranges::any_of(picture.pieces, [&](PlacedPiece placed) { return safe[index_of(placed.square, size)]; });
  const size_t width = std::max<size_t>(file_name(size.columns - 1).size(), starred ? 2 : 1);
  const size_t margin = std::to_string(size.rows).size();

  std::string text = picture.caption.empty() ? "" : picture.caption + '\n';
  const auto end_line = [&] { text.replace(text.find_last_not_of(' ') + 1, std::string::npos, "\n"); };
  for (int row = 0; row < size.rows; ++row) {
    text += fmt::format("{:>{}}  ", size.rows - row, margin);
    for (int column = 0; column < size.columns; ++column) {
      const size_t at = index_of({row, column}, size);
      const bool shows_letter = is_piece(squares[at]) || !safe[at];
      if (shows_letter) text += coloured(squares[at], colour);
      if (safe[at]) text += coloured('*', colour);
      text.append(shows_letter && safe[at] ? width - 1 : width, ' ');
    }
    end_line();
  }
  text.append(margin + 2, ' ');
  for (int column = 0; column < size.columns; ++column) text += fmt::format("{:<{}} ", file_name(column), width);
  end_line();
  return text;
}

std::string grid_text(Size size, const Placement& pieces) {
  std::string text;
  int column = 0;
  for (const char letter : letters(size, pieces, std::string(index_of({size.rows, 0}, size), '0'))) {
    text += letter == 'Q' ? '1' : letter;
    column = (column + 1) % size.columns;
    text += column == 0 ? '\n' : ' ';
  }
  return text;
}

std::string number_grid(Size size, std::span<const int> numbers) {
  const size_t width = std::to_string(std::ranges::max(numbers)).size();
  std::string text;
  for (size_t at = 0; at < numbers.size(); ++at) {
    text += fmt::format("{:>{}}{}", numbers[at], width, (at + 1) % size.columns == 0 ? '\n' : ' ');
  }
  return text;
}

}  // namespace queens
