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

// How many rows and columns, in ring order, a unit decides and a part decides. Journals store it, so its meaning never
// changes, and nor does the list of units that it leads to.
struct Division {
  int unit_depth = 0;
  int depth = 0;
};

// Free to change: no stored work depends on it.
struct Tuning {
  int unit_depth = 20;
  // A part should take about a millisecond, since the hardest take a thousand times the mean. A witness costs a whole
  // part, so there they are smaller. Each is the base-2 logarithm of the parts for a second of work.
  int parts_per_second = 13;
  int witness_parts_per_second = 16;

  // Before a search that is guessed to take so long, find_witness gets these nodes for each second of it.
  double least_seconds_for_short_cut = 0.1;
  double short_cut_nodes_per_second = 20'000;
  double most_short_cut_nodes = 400'000;
};

Division divide(const Problem& problem, const Goal& goal, const Tuning& tuning = {});

class Certificate;

// Where a search writes its proof, if anywhere. It then runs only on the CPU.
struct Proving {
  Certificate* certificate = nullptr;
  int series = 0;                    // the recipe's bound, which tells it from the other searches for these queens
  bool only_unproved = false;        // skip the parts that the certificate has, whose tallies are then empty
  std::size_t most_bytes = 4 << 20;  // that a worker gathers before it writes parts that are not yet whole
};

// A placement's score is its number of safe squares. In the tallies, weight / denominator is the number of placements,
// and stabilised / denominator / the order of symmetries_keeping(size, where) the number of classes. When the goal is
// the best, a bound near the best score saves about half of the time. Throws InputError if the engine does not apply.
std::unique_ptr<Search> make_search(const Problem& problem, const Goal& goal, const Division& division,
                                    const Proving& proving = {});

}  // namespace queens::lines
