// The `prices` engine: covers every square with like leapers, deciding one square at a time under a bound from linear
// programming. docs/domination.md has the method and its proof.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens::prices {

// Each unit's decisions: a square's number in reading order, times two, plus one if it takes a piece. What no unit
// holds has no placement without a safe square. Journals store it, so its meaning never changes.
struct Division {
  std::vector<std::vector<int>> units;
  std::uint64_t nodes = 0;  // by a sample; it changes only the time taken
  // A unit then holds a placement only if no image of it comes first, where the unit's squares are read in order and a
  // piece comes before none. It stands for its class, jointly with the images that tie with it.
  bool by_class = false;
};

// Free to change: no stored work depends on it.
struct Tuning {
  int dives = 24;
  double nodes_per_unit = 3000;
  double most_units = 8192;
  bool by_class = true;
};

// Each takes a valid problem with exactly its `pieces`.
std::optional<std::string> why_not(const DominateProblem& problem);
double guess_seconds(const DominateProblem& problem, const Tuning& tuning, const Poll& poll);
Division divide(const DominateProblem& problem, const Tuning& tuning, const Poll& poll);

// The goal's bound must be 0. Tallies are as host/model/dominate_problem.hpp describes.
std::unique_ptr<Search> make_search(const DominateProblem& problem, const Goal& goal, const Division& division);

}  // namespace queens::prices
