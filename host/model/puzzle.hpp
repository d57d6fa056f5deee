// A question about peaceful queens, checked and reduced to what the searches need: placed queens only close squares.
// Here a queen may also be a semi-queen or, on a flat board, an amazon.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/square_set.hpp"
#include "common/symmetry.hpp"
#include "host/model/attacks.hpp"
#include "queens/board.hpp"

namespace queens {

struct Puzzle {
  // Of a valid CountProblem.
  Puzzle(Size board, std::optional<int> queen_count, bool wraps, const Where& where, Piece kind = Piece::queen);

  Size size;
  int queens = 0;  // placed ones included
  bool torus = false;
  Piece piece = Piece::queen;
  SquareSet allowed;           // placed squares included
  std::vector<Square> placed;  // in reading order
  SymmetryGroup group;         // the symmetries that keep the problem

  // Where the other queens may stand.
  SquareSet open;
  // Placed queens attack each other, or too few rows or columns are open.
  bool hopeless = false;

  int to_place() const { return queens - static_cast<int>(placed.size()); }
  // N queens on an N x N board, so that every row and column holds one.
  bool is_full() const { return size.is_square() && queens == size.rows; }
  bool is_unrestricted() const { return placed.empty() && allowed == SquareSet::whole(size); }

  // The open squares and the placed ones, or none if it is hopeless.
  SquareSet usable() const;

  // Along lines, so without an amazon's leaps.
  Attacks attacks_of(Square queen) const;
  // Takes a queen's own square and all that she attacks out of `squares`.
  void close_lines(Square queen, SquareSet& squares) const;
  // A bit for each row that `squares` reaches.
  u32 rows_of(const SquareSet& squares) const;
  // Whether `squares` reaches enough rows and columns for that many queens.
  bool has_room(const SquareSet& squares, int count) const;

  // For people: "8x8 torus, 5 queens".
  std::string label() const;
  // The same text for the same problem, however it was posed.
  std::string fingerprint() const;
};

}  // namespace queens
