// One position, scored by walking each piece's moves square by square. Every reported board is judged by this code,
// which shares nothing with the searches. Pieces must stand on distinct squares of the board, in any order. Of
// `where`, only the walls and the squares to cover matter.
#pragma once

#include <utility>
#include <vector>

#include "queens/board.hpp"

namespace queens::reference {

// In reading order.
std::vector<Square> safe_squares(Size size, const Placement& placement, AttackRules rules, const Where& where = {});

// Each pair in which at least one piece attacks the other, once, in reading order.
std::vector<std::pair<Square, Square>> attacking_pairs(Size size, const Placement& placement, AttackRules rules,
                                                       const Where& where = {});

// Whether chains of attacks, either way, join all the pieces.
bool is_connected(Size size, const Placement& placement, AttackRules rules, const Where& where);

// For each row and column, how many piece lines cross the square, ignoring blocking by pieces. A piece's own square
// counts each of its lines. All of its leaps count as one more line.
std::vector<std::vector<int>> lines_crossing(Size size, const Placement& placement, AttackRules rules,
                                             const Where& where = {});

}  // namespace queens::reference
