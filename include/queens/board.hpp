// The plain values that every question is posed in.
#pragma once

#include <compare>
#include <optional>
#include <vector>

namespace queens {

// The longest side of a board that is searched exhaustively.
inline constexpr int max_side = 32;
// The same for domination by queens alone, which the lines method takes further.
inline constexpr int max_lines_side = 64;

// Row 0 is the top row and column 0 is file a, so a1 is {rows - 1, 0}.
struct Square {
  int row = 0;
  int column = 0;
  // Not a friend, which crashes nvcc 12.0.
  constexpr auto operator<=>(const Square&) const = default;
};

struct Size {
  int rows = 0;
  int columns = 0;
  constexpr bool is_square() const { return rows == columns; }
  constexpr bool contains(Square s) const { return s.row >= 0 && s.row < rows && s.column >= 0 && s.column < columns; }
  constexpr auto operator<=>(const Size&) const = default;
};

enum class Piece : char {
  king = 'K',
  queen = 'Q',
  rook = 'R',
  bishop = 'B',
  knight = 'N',
  amazon = 'A',      // a queen and a knight
  semi_queen = 'S',  // a rook, and the diagonal that is parallel to the one through a1
};

struct PlacedPiece {
  Square square;
  Piece piece = Piece::queen;
  constexpr auto operator<=>(const PlacedPiece&) const = default;
};

// Pieces on distinct squares, in reading order. Placements compare lexicographically, which is their canonical order.
using Placement = std::vector<PlacedPiece>;

// What sets some squares apart. A forbidden square still needs covering, and blocks nothing.
struct Where {
  std::vector<PlacedPiece> place;            // already on the board, and counted among the pieces
  std::vector<Square> forbid;                // no piece stands here
  std::optional<std::vector<Square>> only;   // pieces stand nowhere else
  std::vector<Square> wall;                  // takes no piece, stops a sliding one, and needs no covering
  std::optional<std::vector<Square>> cover;  // no other square counts as safe
  bool empty() const { return place.empty() && forbid.empty() && !only && wall.empty() && !cover; }
  friend bool operator==(const Where&, const Where&) = default;
};

enum class Rotation { none, half_turn, quarter_turn };

// How pieces attack, and what counts as safe.
struct AttackRules {
  bool total = false;  // an occupied square is safe unless it is attacked
  bool torus = false;  // lines wrap around the edges of a square board
  bool x_ray = false;  // pieces do not block lines
  friend bool operator==(const AttackRules&, const AttackRules&) = default;
};

}  // namespace queens
