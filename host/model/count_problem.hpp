// What every method shares about a counting problem: when it is valid, and which searches answer it.
#pragma once

#include <vector>

#include "host/model/puzzle.hpp"
#include "queens/count.hpp"

namespace queens {

// Throws InputError.
inline Puzzle puzzle_of(const CountProblem& problem) {
  return {problem.size, problem.queens, problem.torus, problem.where};
}

// With its number of queens filled in. Throws InputError if it makes no sense.
CountProblem checked(CountProblem problem);

// Those besides the identity whose kept solutions Burnside's lemma needs. A quarter turn stands for both ways round.
std::vector<Symmetry> symmetries_to_count(const Puzzle& puzzle);

}  // namespace queens
