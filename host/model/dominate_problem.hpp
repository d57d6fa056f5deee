// What every method shares about a domination problem: when it is valid, and what it is called.
//
// A method is given a problem that has exactly its `pieces`. A placement's score is its number of safe squares, or with
// `most` the number of the others. In a tally, weight / denominator is the number of placements; stabilised /
// denominator / the order of symmetries_of(problem) is the number of classes; and boards are canonical images.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/symmetry.hpp"
#include "queens/dominate.hpp"
#include "queens/notation.hpp"

namespace queens {

constexpr int area_of(Size size) { return size.rows * size.columns; }

// Turns a number of safe squares into a score, and a score back.
inline int score_or_safe(const DominateProblem& problem, int value) {
  return problem.most ? area_of(problem.size) - value : value;
}

// The same question in one standard form, with its lists sorted. Throws InputError if it makes no sense. A sweep's cell
// may have more pieces than squares to put them on, and then has no placements.
DominateProblem checked(DominateProblem problem, bool is_cell = false);

// Those that keep the squares, and the moves of every piece. Classes are under these.
SymmetryGroup symmetries_of(const DominateProblem& problem);

// Whether the board has room for the pieces.
bool fits(const DominateProblem& problem);

// One stage of the question how few of `piece` are enough: exactly the placed pieces, and this many more.
DominateProblem with_added(DominateProblem asked, int added);

}  // namespace queens
