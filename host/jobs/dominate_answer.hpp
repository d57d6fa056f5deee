// From a search's tally to what is reported, with every board scored again by the reference.
#pragma once

#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens {

// Fills in `safe`, the counts and the boards. `problem` has exactly the pieces that were searched. Throws Mismatch if
// the tally contradicts itself or the reference.
void fill_answer(const DominateProblem& problem, const Tally& tally, Count denominator, DominateResult& result);

}  // namespace queens
