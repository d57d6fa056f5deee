// Whether results may be coloured.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace queens::cli {

// Only on a terminal that can show it, and not if NO_COLOR holds anything (no-color.org).
inline bool stdout_has_colour() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace queens::cli
