// Published values, which only ever check an answer.
#pragma once

#include "queens/dominate.hpp"

namespace queens {

// Throws Mismatch if a complete result contradicts one. `problem` has exactly the pieces that were searched.
void check_against_published(const DominateProblem& problem, const DominateResult& result);

}  // namespace queens
