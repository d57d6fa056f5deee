// From a search's tally to what is reported, with every board scored again by the reference.
#pragma once

#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens {

// Fills in `safe`, the counts and the boards. `problem` has exactly the pieces that were searched, and the tally keeps
// `kept` boards for a score. Throws Mismatch if the tally contradicts itself or the reference.
void fill_answer(const DominateProblem& problem, const Tally& tally, Count denominator, std::size_t kept,
                 const Poll& poll, DominateResult& result);

// How many classes a search and its answer can hold in this many bytes.
std::size_t boards_that_fit(const DominateProblem& problem, std::uint64_t memory);

}  // namespace queens
