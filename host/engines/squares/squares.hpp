// The `squares` engine: place pieces one at a time, bounded by what the best remaining ones could cover. It takes every
// piece and rule. docs/domination.md has the method and its proofs.
#pragma once

#include <memory>

#include "host/engines/squares/division.hpp"
#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens::squares {

// The problem is taken to have exactly its `pieces`, and to be valid. The division is a Sampler's, for the goal's
// bound. Scores and tallies are as host/model/dominate_problem.hpp describes.
std::unique_ptr<Search> make_search(const DominateProblem& problem, const Goal& goal, const Division& division);

}  // namespace queens::squares
