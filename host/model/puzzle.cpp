#include "host/model/puzzle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/model/assert.hpp"
#include "host/model/pieces.hpp"
#include "host/model/where.hpp"
#include "queens/count.hpp"
#include "queens/notation.hpp"

namespace queens {

Puzzle::Puzzle(Size board, std::optional<int> queen_count, bool wraps, const Where& where, Piece kind)
    : size(board),
      queens(queen_count.value_or(std::min(board.rows, board.columns))),
      torus(wraps),
      piece(kind),
      allowed(allowed_squares(board, where)),
      group(keeping_moves(symmetries_keeping(board, where), kind)),
      open(allowed) {
  for (const PlacedPiece queen : where.place) placed.push_back(queen.square);
  QUEENS_ASSERT(to_place() >= 0 && (!torus || size.is_square()));
  QUEENS_ASSERT(piece == Piece::queen || piece == Piece::semi_queen || (piece == Piece::amazon && !torus));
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

Attacks Puzzle::attacks_of(Square queen) const {
  Attacks attacks = Attacks::of(queen, torus ? size.rows : 0);
  if (piece == Piece::semi_queen) attacks.falling = 0;
  return attacks;
}

void Puzzle::close_lines(Square queen, SquareSet& squares) const {
  const Attacks attacks = attacks_of(queen);
  for (int row = 0; row < size.rows; ++row) squares.rows[row] &= ~attacks.in_row(row);
  squares.rows[queen.row] = 0;
  for (u32 leaps = piece == Piece::amazon ? knight_steps : 0; leaps != 0; leaps &= leaps - 1) {
    const Square step = steps[lowest_index(leaps)];
    const Square reached{queen.row + step.row, queen.column + step.column};
    if (size.contains(reached)) squares.erase(reached);
  }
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
  return search_label(CountProblem{.size = size, .queens = queens, .torus = torus, .piece = piece});
}

std::string Puzzle::fingerprint() const {
  std::string text = fmt::format("{}{} queens={}", size_name(size), torus ? " torus" : "", queens);
  if (piece != Piece::queen) text += fmt::format(" piece={}", static_cast<char>(piece));
  for (const Square queen : placed) text += " place=" + square_name(queen, size);
  if (allowed != SquareSet::whole(size)) {
    for (int row = 0; row < size.rows; ++row)
      text += fmt::format("{}{:x}", row == 0 ? " allowed=" : "/", allowed.rows[row]);
  }
  return text;
}

}  // namespace queens
