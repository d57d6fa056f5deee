// How the reports of every command name squares, and the limits on where pieces stand.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "queens/board.hpp"

namespace queens::cli {

std::vector<std::string> names(const std::vector<Square>& squares, Size size);
// `Qd4`, or without `letters` just `d4`.
std::vector<std::string> names(const std::vector<PlacedPiece>& pieces, Size size, bool letters = true);

// Such as `with Qd4` and `8 squares forbidden`.
std::vector<std::string> where_phrases(const Where& where, Size size, bool letters);

void add_where(const Where& where, Size size, bool letters, nlohmann::ordered_json& json);

}  // namespace queens::cli
