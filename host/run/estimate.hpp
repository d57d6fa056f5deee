// Times samples from all along a search, on the workers that would run it.
#pragma once

#include <functional>

#include "host/run/machine/hardware.hpp"
#include "host/search/cost_map.hpp"

namespace queens {

// Samples for at most about `seconds`, and less once the figure is firm. `poll` is called on this thread, and may
// throw.
Estimate sample_time(Search& search, const Outline& outline, const CostMap& costs, const Allocation& allocation,
                     double seconds, const std::function<void()>& poll);

}  // namespace queens
