// Domination results as text and CSV.
#pragma once

#include <string>
#include <string_view>

#include "queens/dominate.hpp"

namespace queens::cli {

// The headline, the counts for each number of safe squares, and the boards.
void print_report(const DominateResult& result, bool colour);

// How many boards are shown, and how to get the rest. Empty if that is all of them.
std::string boards_left_out(const DominateResult& result);

extern const char* const dominate_csv_header;
std::string csv_line(const DominateResult& result);

}  // namespace queens::cli
