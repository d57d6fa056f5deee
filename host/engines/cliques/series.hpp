// Counts a few pieces on a large board by a power series, which only ever looks at pieces that clash in a chain.
#pragma once

#include "host/engines/cliques/graph.hpp"
#include "host/search/search.hpp"

namespace queens::cliques {

// There are fewer than 2^128 sets of so many squares, so sums may wrap on the way.
inline constexpr int most_by_series = 16;

// The independent sets of this weight among vertices that all weigh one. Meaningless once `control` is cancelled.
Count count_by_series(const Graph& graph, const VertexSet& set, int weight, const Control& control);

}  // namespace queens::cliques
