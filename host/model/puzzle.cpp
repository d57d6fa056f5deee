#include "host/model/puzzle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/model/where.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {

Puzzle::Puzzle(Size board, std::optional<int> queen_count, bool wraps, const Where& where)
    : size(board),
      queens(queen_count.value_or(std::min(board.rows, board.columns))),
      torus(wraps),
      allowed(allowed_squares(board, where)),
      group(symmetries_keeping(board, where)),
      open(allowed) {
  if (torus && !size.is_square()) throw InputError(fmt::format("a torus must be square, not {}", size_name(size)));
  if (queens < 0 || queens > size.rows * size.columns) {
    throw InputError(fmt::format("the {} board takes from 0 to {} queens, not {}", size_name(size),
                                 size.rows * size.columns, queens));
  }
  for (const auto [square, piece] : where.place) {
    if (piece != Piece::queen) {
      throw InputError(
          fmt::format("only queens can be placed here, not {}{}", static_cast<char>(piece), square_name(square, size)));
    }
    placed.push_back(square);
  }
  if (to_place() < 0)
    throw InputError(fmt::format("{} queens are placed, but only {} are wanted", placed.size(), queens));
  std::ranges::sort(placed);
  for (const Square queen : placed) {
    hopeless = hopeless || !open.contains(queen);
    close_lines(queen, open);
  }
  hopeless = hopeless || !has_room(open, to_place());
}

SquareSet Puzzle::usable() const {
  if (hopeless) return {};
  SquareSet squares = open;
  for (const Square queen : placed) squares.insert(queen);
  return squares;
}

void Puzzle::close_lines(Square queen, SquareSet& squares) const {
  const Attacks attacks = attacks_of(queen);
  for (int row = 0; row < size.rows; ++row) squares.rows[row] &= ~attacks.in_row(row);
  squares.rows[queen.row] = 0;
}

u32 Puzzle::rows_of(const SquareSet& squares) const {
  u32 rows = 0;
  for (int row = 0; row < size.rows; ++row) rows |= (squares.rows[row] != 0 ? 1U : 0U) << row;
  return rows;
}

bool Puzzle::has_room(const SquareSet& squares, int count) const {
  u32 columns = 0;
  for (int row = 0; row < size.rows; ++row) columns |= squares.rows[row];
  return std::min(count_bits(rows_of(squares)), count_bits(columns)) >= count;
}

std::string Puzzle::label() const {
  std::string text = size_name(size) + (torus ? " torus" : "");
  if (queens != std::min(size.rows, size.columns)) text += fmt::format(", {} queen{}", queens, queens == 1 ? "" : "s");
  return text;
}

std::string Puzzle::fingerprint() const {
  std::string text = fmt::format("{}{} queens={}", size_name(size), torus ? " torus" : "", queens);
  for (const Square queen : placed) text += " place=" + square_name(queen, size);
  if (allowed != SquareSet::whole(size)) {
    for (int row = 0; row < size.rows; ++row)
      text += fmt::format("{}{:x}", row == 0 ? " allowed=" : "/", allowed.rows[row]);
  }
  return text;
}

}  // namespace queens
