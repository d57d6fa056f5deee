// Poses a job's questions to an executor, and turns the tallies into checked answers.
#pragma once

#include <functional>

#include "host/engines/engines.hpp"
#include "host/model/job.hpp"
#include "host/run/executor.hpp"

namespace queens {

void pose_count(const Job& job, Executor& executor, const std::function<void(const CountResult&)>& on_result,
                const Tuning& tuning = {});

// For the commands "dominate" and "sweep".
void pose_dominate(const Job& job, Executor& executor, const OnDominateResult& on_result, const Tuning& tuning = {});

// Throws InputError if a stored recipe is not by the method that was asked for.
void require_method(const SearchRecipe& search, std::string_view method, const std::string& label);

// Of searches that run one after another.
inline Estimate operator+(const Estimate& one, const Estimate& other) {
  return {one.seconds + other.seconds, one.low + other.low, one.high + other.high};
}

}  // namespace queens
