// What every method shares about a counting problem: when it is valid, and which searches answer it.
#pragma once

#include <vector>

#include "host/model/puzzle.hpp"
#include "queens/count.hpp"

namespace queens {

// With its number of pieces filled in. Throws InputError if it makes no sense. The rest take only what it returns.
CountProblem checked(CountProblem problem);

// Queens, and no wall.
inline bool is_plain(const CountProblem& problem) {
  return problem.piece == Piece::queen && problem.where.wall.empty();
}
// Those, and the like problems of semi-queens and of amazons on a flat board: what a Puzzle describes.
bool is_puzzle(const CountProblem& problem);
Puzzle puzzle_of(const CountProblem& problem);

// Those that keep the squares and the piece's moves. Classes are under these.
SymmetryGroup symmetries_of(const CountProblem& problem);

constexpr Symmetry symmetry_of(Rotation rotation) {
  return rotation == Rotation::none        ? Symmetry::identity
         : rotation == Rotation::half_turn ? Symmetry::half_turn
                                           : Symmetry::quarter_turn;
}

// Those besides the identity whose kept solutions Burnside's lemma needs. A quarter turn stands for both ways round.
std::vector<Symmetry> symmetries_to_count(const CountProblem& problem);

}  // namespace queens
