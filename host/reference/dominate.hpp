// Domination by brute force: every placement, scored one at a time. Problems here have exactly their `pieces`, and
// scores and tallies are as host/model/dominate_problem.hpp describes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "common/symmetry.hpp"
#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens::reference {

// Whether these pieces break `independent`, `quadrants` or `bishops`. If so, no further piece can mend it.
bool breaks_a_rule(const DominateProblem& problem, const Placement& placement);

// Nothing unless it has the problem's pieces, where they may stand, and breaks no rule.
std::optional<int> score_if_legal(const DominateProblem& problem, const Placement& placement);

// Adds up placements one by one.
class PlacementTally {
 public:
  PlacementTally(const DominateProblem& problem, const Goal& goal, int bound);
  // Ignores it if it is illegal or worse than the bound.
  void add(const Placement& placement, Count weight);
  Tally take();

 private:
  const DominateProblem& problem_;
  Goal goal_;
  SymmetryGroup group_;
  Tally tally_;
  std::map<int, std::set<Placement>> boards_;
};

// How many brute force has to try, roughly, and how long one core takes over them.
double count_placements(const DominateProblem& problem);
double guess_seconds(const DominateProblem& problem);
std::unique_ptr<Search> make_dominate_search(const DominateProblem& problem, const Goal& goal);

}  // namespace queens::reference
