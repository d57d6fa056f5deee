// The options that pose a problem for both `count` and `list`.
#pragma once

#include <optional>

#include "host/cli/board_options.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {

// `numbers` says how the help names the values of --number.
inline Options peaceful_options(const std::string& numbers) {
  return join(
      {{{"--piece", "PIECE", "A letter from " + letters_of(pieces_by_rank()) + ", or a name; the default is the queen"},
        {"--number", numbers, "How many pieces, placed ones included; the default is the shorter side"},
        {"--queens", "K", "The same as --number"},
        {"--torus", "", "Moves wrap around the edges of a square board"},
        {"--symmetry", "half-turn|quarter-turn", "Only the solutions that this turn keeps"}},
       where_options(),
       {wall_option()}});
}

// Empty if neither was given.
inline std::string number_text(const Arguments& arguments) {
  if (arguments.has("--number") && arguments.has("--queens"))
    throw InputError("--number and --queens are the same; give one");
  return arguments.has("--number")   ? arguments.text("--number")
         : arguments.has("--queens") ? arguments.text("--queens")
                                     : "";
}

inline std::vector<int> read_numbers(const Arguments& arguments) {
  if (!arguments.has("--number") && !arguments.has("--queens")) return {};
  return parse_range(number_text(arguments), 0, max_side * max_side,
                     arguments.has("--number") ? "--number" : "--queens");
}

inline Piece read_piece(const Arguments& arguments) {
  return arguments.has("--piece") ? piece_named(arguments.text("--piece")) : Piece::queen;
}

inline Rotation read_symmetry(const Arguments& arguments) {
  return arguments.has("--symmetry") ? rotation_named(arguments.text("--symmetry")) : Rotation::none;
}

}  // namespace queens::cli
