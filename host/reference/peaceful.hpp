// Peaceful placements of any piece, by trying every set of squares against position.hpp's attacks.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "common/symmetry.hpp"
#include "host/search/search.hpp"
#include "queens/count.hpp"

namespace queens::reference {

// Visits, in lexicographic order, the solutions that have the `taken` squares and draw the rest from `candidates`, and
// that both `symmetry` and the problem's own keep. The squares are distinct, and include the placed ones. `control` may
// be null.
void for_each_peaceful(const CountProblem& problem, Symmetry symmetry, std::vector<Square> taken,
                       std::vector<Square> candidates, const Control* control,
                       const std::function<void(const Placement&)>& visit);

// With `unique`, each solution's stabiliser is tallied too.
std::unique_ptr<Search> make_peaceful_search(const CountProblem& problem);

}  // namespace queens::reference
