// A whole request as a journal stores it, so that `merge` and `audit` can pose it again.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "queens/count.hpp"
#include "queens/dominate.hpp"

namespace queens {

struct Job {
  std::string command;      // "count", "dominate" or "sweep"
  std::string description;  // JSON, the same text for the same request
  friend bool operator==(const Job&, const Job&) = default;
};

Job count_job(std::span<const CountProblem> problems);

struct DominateRequest {
  std::vector<DominateProblem> problems;
  std::optional<double> cell_time_limit;
};

std::string describe(const DominateRequest& request);

// Each throws InputError if the description is not one that was written above.
std::vector<CountProblem> count_problems(const Job& job);
DominateRequest dominate_request(const Job& job);

// The job without its limits and what it shows, which change no subtotal.
Job without_display(const Job& job);

// Whether the two ask the same questions, by whatever methods.
bool same_problems(const Job& one, const Job& other);

}  // namespace queens
