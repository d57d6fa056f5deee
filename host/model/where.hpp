// What a problem's board and WHERE options come to: the squares open to pieces, and the symmetries that survive.
#pragma once

#include <vector>

#include "common/square_set.hpp"
#include "common/symmetry.hpp"
#include "queens/board.hpp"

namespace queens {

// Throws InputError unless both sides are from 1 to `longest_side`.
void require_searchable(Size size, int longest_side = max_side);

// The squares where a piece may stand, placed ones included. Throws InputError for a square off the board, two pieces
// on one square, or a placed piece on a square that the other options rule out.
WideSquareSet wide_allowed_squares(Size size, const Where& where);
// The same for a board with sides up to max_side.
SquareSet allowed_squares(Size size, const Where& where);

// These two take squares that are on the board.
WideSquareSet set_of(const std::vector<Square>& squares);
// Those that can count as safe.
WideSquareSet target_squares(Size size, const Where& where);

// The symmetries that map the allowed squares, the walls, the targets and the placed pieces onto themselves.
SymmetryGroup symmetries_keeping(Size size, const Where& where);

std::vector<Symmetry> members(SymmetryGroup group);

// Sorted, like every Placement.
Placement image(const Placement& placement, Symmetry symmetry, Size size);

// The least image, which stands for the placement's class.
Placement canonical(const Placement& placement, SymmetryGroup group, Size size);

// How many symmetries of the group keep the placement.
int stabiliser_size(const Placement& placement, SymmetryGroup group, Size size);

}  // namespace queens
