// The options that pose a problem for both `count` and `list`.
#pragma once

#include <optional>

#include "host/cli/board_options.hpp"

namespace queens::cli {

inline Options peaceful_options() {
  return join({{{"--queens", "K", "How many queens, placed ones included; the default is the shorter side"},
                {"--torus", "", "Diagonals wrap around the edges of a square board"}},
               where_options()});
}

inline std::optional<int> read_queens(const Arguments& arguments) {
  if (!arguments.has("--queens")) return {};
  return static_cast<int>(arguments.integer("--queens", 0, max_side * max_side));
}

}  // namespace queens::cli
