// Results and progress in one line each, without a newline.
#pragma once

#include <string>

#include "queens/count.hpp"
#include "queens/dominate.hpp"

namespace queens {

// The question and its answer.
std::string headline(const CountResult& result);
std::string headline(const DominateResult& result);

// `26x26: 41.2% done, 1.52 units/s, 8 h 48 min left`.
std::string headline(const Progress& progress);

// `total, x-ray`; empty if the rules are the plain ones.
std::string rules_name(const DominateProblem& problem);
std::string counts_name(DominateCounts counts);
std::string rate_name(double units_per_second);

}  // namespace queens
