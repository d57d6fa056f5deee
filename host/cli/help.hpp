// What the program says about itself, made from the commands' descriptions.
#pragma once

#include <string>
#include <string_view>

namespace queens::cli {

inline constexpr const char* program_summary =
    "Counts N-queens solutions, and finds the placements that leave the fewest safe squares";

// The version and the backends built in.
std::string version_text();

// In roff.
std::string man_page();

// Throws InputError, naming the nearest command, unless there is one of this name.
void require_command(std::string_view name);

}  // namespace queens::cli
