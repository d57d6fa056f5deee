// The `lines` engine: choose which rows and columns hold queens, then cover the rest with diagonals.
// docs/domination-lines.md has the method and its proofs.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/search/search.hpp"
#include "queens/board.hpp"

namespace queens::lines {

// Queens only, and no torus. Among queens blocking changes no score, so --x-ray needs no field.
struct Problem {
  Size size;
  int queens = 0;  // placed ones included
  bool independent = false;
  bool total = false;
  Where where;
};

// Why the engine cannot take the problem, as a clause for a message, or nothing if it can.
std::optional<std::string> why_not(const Problem& problem);

// A rough guess for one core, good to a factor of a few. `bound` is about the most safe squares that will be of
// interest: for the best placements, the score of a good one.
double guess_seconds(const Problem& problem, int bound);

// A placement's score is its number of safe squares. In the tallies, weight / denominator is the number of placements,
// and stabilised / denominator / the order of symmetries_keeping(size, where) the number of classes. The plan depends
// on the goal. When that is the best, a bound near the best score saves about half of the time. Throws InputError if
// the engine does not apply.
std::unique_ptr<Search> make_search(const Problem& problem, const Goal& goal);

}  // namespace queens::lines
