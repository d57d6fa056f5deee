// What the program says about itself, made from the commands' descriptions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace queens::cli {

inline constexpr const char* program_summary =
    "Counts N-queens solutions, and finds the placements that leave the fewest safe squares";

// The version and the backends built in.
std::string version_text();

// In roff.
std::string man_page();

// Throws InputError, naming the nearest command, unless there is one of this name.
void require_command(std::string_view name);

// Throws InputError, naming the nearest option, if a word looks like an option and is not among the known ones.
void require_options(const std::vector<std::string>& words, const std::vector<std::string>& known);

// Breaks the help's lines to fit 80 columns. An option's description goes on below itself, at `description_column`.
std::string wrapped_help(std::string_view help, size_t description_column);

}  // namespace queens::cli
