// The placements of one colour, counted plainly on the real board: no plan, no translation, no symmetry.
// It shares no code with the join that it checks.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "common/square_set.hpp"

namespace queens::reference {

// Some rows of the board, and several choices of as many columns. All are masks of whole-board lines.
struct QuarterChoices {
  std::uint32_t rows = 0;
  std::vector<std::uint32_t> columns;
};

using ColourCounts = std::vector<std::vector<std::uint64_t>>;

// counts[i][j] is the number of peaceful placements on the first quarter's rows and its i-th columns, together with the
// second's rows and its j-th. The counts are incomplete if `cancelled` turns true.
ColourCounts count_colour(const SquareSet& allowed, const QuarterChoices& first, const QuarterChoices& second,
                          const std::function<bool()>& cancelled);

}  // namespace queens::reference
