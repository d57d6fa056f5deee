// Chooses recipes. No choice depends on the machine or the clock, so shards that start apart reach the same one.
#pragma once

#include "host/engines/engines.hpp"

namespace queens {

// Each takes a valid problem. One of domination is taken to have exactly its `pieces`, which must fit.
Recipe plan(const CountProblem& problem, const Tuning& tuning, const Poll& poll);
Recipe plan(const DominateProblem& problem, const Tuning& tuning, const Poll& poll);

// Whether a short search, the same on every machine, finds a placement that the problem would accept.
bool finds_witness(const DominateProblem& problem, const Tuning& tuning, const Poll& poll);

// The name of one by which there is no solution, or nothing. The recipe then has no search.
std::string theorem_against(const CountProblem& problem);

// A quick guess for one core, by which a sweep orders its cells.
double guess_seconds(const DominateProblem& problem, const Tuning& tuning, const Poll& poll);

// Each throws InputError if the problem names a method that cannot take it.
void require_method_applies(const CountProblem& problem);
void require_method_applies(const DominateProblem& problem);

}  // namespace queens
