// Three equations that the lines of any queens satisfy. The relaxation implies them, but 16 bits cannot show it, and a
// leaf that breaks one can take very long to finish.
#pragma once

#include "common/lines/node.hpp"

namespace queens::lines {

// False if the node's needed lines cannot be made up to one for each queen so that the equations hold. It does not look
// where too many lines are unknown.
bool moments_allow(const Board& board, const Node& node);

}  // namespace queens::lines
