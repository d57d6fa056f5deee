// How the reports of every command word the limits on where pieces stand.
#pragma once

#include <string>
#include <vector>

#include "queens/board.hpp"

namespace queens {

// Such as `with Qd4` and `8 squares forbidden`.
std::vector<std::string> where_phrases(const Where& where, Size size, bool letters);

// The CSV columns place, forbid, only, wall and cover.
std::string where_cells(const Where& where, Size size, bool letters);

}  // namespace queens
