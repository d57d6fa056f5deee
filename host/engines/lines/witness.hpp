// Quick ways to a good placement. Each gives the same on every machine, and calls `poll` every few milliseconds.
#pragma once

#include <optional>

#include "common/bits.hpp"
#include "host/engines/lines/lines.hpp"

namespace queens::lines {

// Nearly every known smallest dominating set of a large board has a queen on every other row and column. The lines
// search, started from there, finds one long before the whole search would. Returns a placement that leaves at most
// `bound` safe squares, if one turns up within about `most_nodes` nodes a try.
std::optional<Placement> find_witness(const Problem& problem, int bound, u64 most_nodes, const Poll& poll = {});

// Puts each queen where she reaches most, and then moves one at a time while that helps. Nothing if it runs out of
// squares.
std::optional<Placement> place_greedily(const Problem& problem, const Poll& poll = {});

}  // namespace queens::lines
