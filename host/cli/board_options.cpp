#include "host/cli/board_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "queens/notation.hpp"

namespace queens::cli {

Options where_options() {
  return {{"--place", "LIST", "Pieces already on the board, counted among the pieces: d4,Bc3", false, true},
          {"--forbid", "SET", "Squares where no piece may stand: e4,a1:d4,diagonal,border", false, true},
          {"--only", "SET", "The only squares where pieces may stand", false, true}};
}

Option wall_option() {
  return {"--wall", "SET", "Squares that take no piece, stop a sliding one, and need no covering", false, true};
}

Option cover_option() { return {"--cover", "SET", "The only squares that can count as safe", false, true}; }

Where read_where(const Arguments& arguments, Size size, Piece unnamed) {
  const auto list = [&](std::string_view name) { return fmt::format("{}", fmt::join(arguments.all(name), ",")); };
  Where where;
  if (arguments.has("--place")) where.place = parse_placed_pieces(list("--place"), size, unnamed);
  if (arguments.has("--forbid")) where.forbid = parse_squares(list("--forbid"), size);
  if (arguments.has("--only")) where.only = parse_squares(list("--only"), size);
  if (arguments.has("--wall")) where.wall = parse_squares(list("--wall"), size);
  if (arguments.has("--cover")) where.cover = parse_squares(list("--cover"), size);
  return where;
}

Options attack_rule_options() {
  return {{"--total", "", "An occupied square counts as safe unless it is attacked"},
          {"--torus", "", "Lines wrap around the edges of a square board"},
          {"--x-ray", "", "Pieces do not block lines"}};
}

AttackRules read_attack_rules(const Arguments& arguments) {
  return {arguments.has("--total"), arguments.has("--torus"), arguments.has("--x-ray")};
}

}  // namespace queens::cli
