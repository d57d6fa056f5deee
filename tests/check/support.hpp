#pragma once

#include <random>
#include <set>

#include "queens/check.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::test {

inline constexpr Size four{4, 4};

// The positions as FEN, or the refusal.
inline std::string read(std::string_view text, const ReadOptions& options = {}) {
  std::string all;
  try {
    for (const Position& position : read_positions(text, options))
      all += (all.empty() ? "" : " ") + fen(position.size, position.pieces);
  } catch (const InputError& error) {
    return error.what();
  }
  return all;
}

inline Placement random_pieces(std::mt19937& random, Size size, int count, std::string_view letters) {
  std::set<Square> squares;
  while (count-- > 0)
    squares.insert({static_cast<int>(random() % size.rows), static_cast<int>(random() % size.columns)});
  Placement pieces;
  for (const Square square : squares) pieces.push_back({square, Piece{letters[random() % letters.size()]}});
  return pieces;
}

}  // namespace queens::test
