// The options that several commands share for posing a problem.
#pragma once

#include "host/cli/command.hpp"
#include "queens/board.hpp"

namespace queens::cli {

// A file, or stdin for `-`. Stops just past the limit, which the reader then refuses.
std::string read_input(const std::string& path);

// --place, --forbid and --only.
Options where_options();
Option wall_option();
Option cover_option();
// Reads those of the five that were given.
Where read_where(const Arguments& arguments, Size size, Piece unnamed = Piece::queen);

// --total, --torus and --x-ray.
Options attack_rule_options();
AttackRules read_attack_rules(const Arguments& arguments);

}  // namespace queens::cli
