// A sweep's cells, in any order, as a table with a row for each board and a column for each set of pieces.
#pragma once

#include <span>
#include <string>

#include "queens/dominate.hpp"

namespace queens {

// There must be at least one cell.
std::string table_text(std::span<const DominateResult> cells);
std::string heat_map_svg(std::span<const DominateResult> cells);

}  // namespace queens
