// A request as JSON, from which a journal can pose it again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queens/dominate.hpp"

namespace queens {

struct Request {
  std::vector<DominateProblem> problems;
  std::optional<double> cell_time_limit;
  friend bool operator==(const Request&, const Request&) = default;
};

std::string describe(const Request& request);

// Throws InputError if the text is not such a description.
Request read_request(const std::string& description);

}  // namespace queens
