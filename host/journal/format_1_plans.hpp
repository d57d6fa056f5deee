// How version 0.1.0 planned. It is a frozen copy, so that today's planners are free to change: never tune it.
#pragma once

#include "host/journal/format_1.hpp"

namespace queens::format_1 {

CountMethod method_of(const CountProblem& problem);

Migration::Planned plan(const CountProblem& problem);
// The problem has exactly its `pieces`.
Migration::Planned plan(const DominateProblem& problem, const Poll& poll);

// What follows a search's own fingerprint in its key.
std::string key_ending(const Outline& outline);

}  // namespace queens::format_1
