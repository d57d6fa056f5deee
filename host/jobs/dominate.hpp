// `dominate` and `sweep` on a given runner, so that `merge` and `audit` can pose a journal's job again.
#pragma once

#include "host/run/runner.hpp"
#include "queens/dominate.hpp"

namespace queens {

// For a job whose command is "dominate" or "sweep". It does not call Runner::finish.
void replay_dominate(const Job& job, Runner& runner, const OnDominateResult& on_result);

}  // namespace queens
