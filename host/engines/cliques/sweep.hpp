// Counts short-range pieces in one sweep along the board's longer side. A state is the set of later squares that the
// pieces so far attack, with its placements by their number.
#pragma once

#include <optional>

#include "host/engines/cliques/graph.hpp"
#include "host/search/search.hpp"

namespace queens::cliques {

// The independent sets of this weight among vertices that all weigh one. Nothing if more than 64 later squares can be
// attacked at once, the states outgrow `memory`, or `control` is cancelled. Throws InputError past 128 bits.
std::optional<Count> count_by_sweep(const Graph& graph, Size size, const VertexSet& set, int weight, u64 memory,
                                    const Control& control);

}  // namespace queens::cliques
