// The boards of domination results as pictures.
#pragma once

#include "host/pictures/picture.hpp"
#include "queens/dominate.hpp"

namespace queens {

// How many a sheet shows unless it is told otherwise.
inline constexpr std::size_t boards_on_a_sheet = 120;

Picture picture_of(const DominateProblem& problem, const DominateBoard& board, std::string caption = {});

// All their boards as one SVG document. There must be at least one result.
std::string sheet_svg(std::span<const DominateResult> results);

}  // namespace queens
