// Domination results as text, JSON and CSV.
#pragma once

#include <string>
#include <string_view>

#include "queens/dominate.hpp"

namespace queens::cli {

// `total, x-ray`; empty if the rules are the plain ones.
std::string rules_name(const DominateProblem& problem);

// One line: the question and its answer.
std::string headline(const DominateResult& result);

// The headline, the counts for each number of safe squares, and the boards.
std::string report_text(const DominateResult& result, bool colour);

std::string json_line(const DominateResult& result);

extern const char* const dominate_csv_header;
std::string csv_line(const DominateResult& result);

}  // namespace queens::cli
