// Counts rooks, or bishops, as the matchings between their two families of lines. That is quick where many lines are
// alike, as on any board with few or regular restrictions.
#pragma once

#include <optional>

#include "host/engines/cliques/graph.hpp"

namespace queens::cliques {

inline constexpr double usual_most_states = 1 << 14;  // of about a kilobyte each

// The independent sets of this weight among the vertices. Nothing if the graph has no `lines`, or too many of them
// differ. Throws InputError past 128 bits.
std::optional<Count> count_by_lines(const Graph& graph, const VertexSet& set, int weight,
                                    double most_states = usual_most_states);

// Whether few enough of the lines differ.
bool counts_by_lines(const Graph& graph, const VertexSet& set);

}  // namespace queens::cliques
