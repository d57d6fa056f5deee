// The table of pieces. A piece's moves are given again in host/reference/position.cpp, on purpose, and its picture in
// host/pictures/; both are switches, which do not compile while they lack one.
#pragma once

#include <array>
#include <string_view>

#include "common/symmetry.hpp"
#include "queens/board.hpp"

namespace queens {

// Each is a bit of the masks below, and is followed by its opposite.
inline constexpr std::array<Square, 16> steps{{{0, 1},
                                               {0, -1},
                                               {1, 0},
                                               {-1, 0},
                                               {1, 1},
                                               {-1, -1},
                                               {1, -1},
                                               {-1, 1},
                                               {1, 2},
                                               {-1, -2},
                                               {1, -2},
                                               {-1, 2},
                                               {2, 1},
                                               {-2, -1},
                                               {2, -1},
                                               {-2, 1}}};
inline constexpr u16 straight_steps = 0x000f;
inline constexpr u16 diagonal_steps = 0x00f0;
inline constexpr u16 rising_steps = 0x00c0;  // the diagonal ones parallel to a1-h8
inline constexpr u16 knight_steps = 0xff00;

struct PieceRow {
  Piece piece;
  std::string_view name;
  u16 slides;  // the steps that it repeats
  u16 leaps;   // those that it takes once
};

// The strongest first, by how many squares each attacks on a large board. Recipes number the kinds in this order, so
// add a row anywhere, but move none.
inline constexpr std::array piece_table{
    PieceRow{Piece::amazon, "amazon", straight_steps | diagonal_steps, knight_steps},
    PieceRow{Piece::queen, "queen", straight_steps | diagonal_steps, 0},
    PieceRow{Piece::semi_queen, "semi-queen", straight_steps | rising_steps, 0},
    PieceRow{Piece::rook, "rook", straight_steps, 0},
    PieceRow{Piece::bishop, "bishop", diagonal_steps, 0},
    PieceRow{Piece::king, "king", 0, straight_steps | diagonal_steps},
    PieceRow{Piece::knight, "knight", 0, knight_steps},
};

// In either case. Null if it is no piece's.
constexpr const PieceRow* row_for_letter(char letter) {
  for (const PieceRow& row : piece_table) {
    const char upper = static_cast<char>(row.piece);
    if (letter == upper || letter == upper - 'A' + 'a') return &row;
  }
  return nullptr;
}

// Throws InputError for a value that is no piece.
const PieceRow& row_of(Piece piece);

// Those of the group that map the piece's moves onto themselves.
SymmetryGroup keeping_moves(SymmetryGroup group, Piece piece);

}  // namespace queens
