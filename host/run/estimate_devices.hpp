// Estimates a search on the devices that a run would use, of which some may fail.
#pragma once

#include "host/run/job_state.hpp"
#include "host/search/cost_map.hpp"

namespace queens {

// For the whole search, on the devices that `share` of it would get. `seconds` and `poll` are as for sample_time.
Estimate estimate_on_devices(JobState& job, Search& search, const Outline& outline, const CostMap& costs, double share,
                             double seconds, const std::function<void()>& poll);

}  // namespace queens
