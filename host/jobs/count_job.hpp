// A count request as a journal holds it, so that `merge` and `audit` can pose it again.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/run/runner.hpp"
#include "queens/count.hpp"

namespace queens {

Job count_job(std::span<const CountProblem> problems);

// Throws InputError if the description is not one that count_job wrote.
std::vector<CountProblem> count_problems(const Job& job);

// Runs every search of the job on `runner`. The caller finishes the runner.
void replay_count(const Job& job, Runner& runner, const std::function<void(const CountResult&)>& on_result);

}  // namespace queens
