// Feeds the backtracking kernel.
#pragma once

#include <memory>

#include "host/engines/backtrack/prefixes.hpp"

namespace queens::backtrack {

// Each tally is multiplied by `scale`.
std::unique_ptr<Worker> make_gpu_worker(const Prefixes& prefixes, int scale, const Gpu& gpu);

}  // namespace queens::backtrack
