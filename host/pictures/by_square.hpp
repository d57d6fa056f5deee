// How many solutions use each square.
#pragma once

#include <string>

#include "queens/count.hpp"

namespace queens {

// With its ranks and files. Empty if the result has no such counts.
std::string by_square_text(const CountResult& result);

// The result must have them.
std::string heat_map_svg(const CountResult& result);

}  // namespace queens
