#include "host/model/puzzle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/model/assert.hpp"
#include "host/model/where.hpp"
#include "queens/count.hpp"
#include "queens/notation.hpp"

namespace queens {

Puzzle::Puzzle(Size board, std::optional<int> queen_count, bool wraps, const Where& where)
    : size(board),
      queens(queen_count.value_or(std::min(board.rows, board.columns))),
      torus(wraps),
      allowed(allowed_squares(board, where)),
      group(symmetries_keeping(board, where)),
      open(allowed) {
  for (const PlacedPiece queen : where.place) placed.push_back(queen.square);
  QUEENS_ASSERT(to_place() >= 0 && (!torus || size.is_square()));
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

std::string Puzzle::label() const { return search_label(CountProblem{size, queens, torus}); }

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
