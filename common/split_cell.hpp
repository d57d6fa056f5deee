// How the two colours' counts are multiplied out.
#pragma once

#include <array>

#include "common/bits.hpp"

namespace queens::split {

// One choice of columns: where its count lies in a plane of each colour.
struct Cell {
  u32 at[2];
};

// Cells are sorted by what sets their weight: how many of U and V tie with A, and whether U stands for its mirror
// image.
inline constexpr int cell_classes = 6;
constexpr int cell_class(int ties, u32 column_images) { return 2 * ties + static_cast<int>(column_images) - 1; }

// A shape of colour 0, and the shapes of colour 1 that complete its rows.
struct Term {
  int shape = 0;
  u32 partners = 0;  // a bit for each
  std::array<u32, cell_classes> weights{};
};

}  // namespace queens::split
