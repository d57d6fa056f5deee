// One position, scored by walking each piece's moves square by square. Every reported board is judged by this code,
// which shares nothing with the searches. Pieces must stand on distinct squares of the board, in any order.
#pragma once

#include <utility>
#include <vector>

#include "queens/board.hpp"

namespace queens::reference {

// In reading order.
std::vector<Square> safe_squares(Size size, const Placement& placement, AttackRules rules);

// Each pair in which at least one piece attacks the other, once, in reading order.
std::vector<std::pair<Square, Square>> attacking_pairs(Size size, const Placement& placement, AttackRules rules);

// For each row and column, how many piece lines cross the square, ignoring blocking. A piece's own square counts each
// of its lines. A king or knight has none, and counts once on its own square and on each that it attacks.
std::vector<std::vector<int>> lines_crossing(Size size, const Placement& placement, AttackRules rules);

}  // namespace queens::reference
