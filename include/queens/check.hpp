// Reads positions as programs write them and as people type them, and says what each achieves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "queens/board.hpp"
#include "queens/dominate.hpp"

namespace queens {

inline constexpr std::size_t most_position_bytes = std::size_t{128} << 20;
inline constexpr int longest_checked_side = 10'000'000;
// Past this side a board may hold only queens, and its lists of squares and pairs stop at that side's square.
inline constexpr int longest_detailed_side = 128;

struct Position {
  Size size;
  Placement pieces;
  std::string notation;  // how it was written, such as "FEN"
  int line = 0;          // where it starts, from 1
};

// What a list of numbers holds. The last three number the squares in reading order: `unidom` from 0 after a count,
// and `dimacs` from 1, as the true variables in a SAT solver's model.
enum class Numbers { columns, pairs, squares, unidom, dimacs };

// Each settles something that the text may leave open.
struct ReadOptions {
  std::optional<Size> size;
  std::optional<int> first_column;     // 0 or 1: also the first row in a pair, and the first square number
  std::optional<bool> lines_together;  // whether lists on several lines make one position, or one each
  std::optional<Numbers> numbers;
  bool from_centre = false;  // pairs are (x, y) from the centre, and not (row, column) from the top left
  bool knows_walls = false;  // the caller has the walls, so a board that shows them as # may be read
};

// At least one position. Throws InputError, naming the line, for what is malformed, could mean two things, or looks
// like data and belongs to no position. Adds the lines that were passed over to `captions`, in order.
std::vector<Position> read_positions(std::string_view text, const ReadOptions& options = {},
                                     std::vector<int>* captions = nullptr);

// One set of squares on a known board: names (also `a1:d4` and `border`), pairs of numbers, or a grid with the squares
// marked. Sorted, and empty only for a grid with no mark. Errors and `captions` are as for read_positions.
std::vector<Square> read_squares(std::string_view text, Size size, std::vector<int>* captions = nullptr);

// The same for pieces. A square with no piece's letter holds `unnamed`.
Placement read_placed_pieces(std::string_view text, Size size, Piece unnamed = Piece::queen,
                             std::vector<int>* captions = nullptr);

struct CheckResult {
  std::uint64_t safe = 0;
  std::vector<Square> safe_squares;  // in reading order
  std::uint64_t attacking_pairs = 0;
  std::vector<std::pair<Square, Square>> pairs;  // in which at least one attacks the other; in reading order
  bool solves_queens = false;                    // N queens on an N x N board, and no attack
  bool dominates = false;                        // no safe square
  bool queen_per_quadrant = false;               // exactly four queens, one in each quarter of an even board
  std::optional<bool> connected;  // whether the pieces form one group under attack; up to longest_detailed_side
  std::optional<bool> bishops_share_colour;  // if there are exactly two
};

// Linear in the side for a board with a queen in each row. Throws InputError for a piece off the board, two on one
// square, or a position past the limits. Of `where` it takes the walls and the squares to cover.
CheckResult check(Size size, const Placement& pieces, AttackRules rules = {}, const Where& where = {});

// How many piece lines cross each square, in reading order, ignoring blocking. Up to longest_detailed_side.
std::vector<int> count_attacks(Size size, const Placement& pieces, AttackRules rules = {}, const Where& where = {});

// A position with all that was asked about it.
struct CheckedPosition {
  const Position& position;
  AttackRules rules;
  CheckResult result;
  std::vector<int> attacks;                            // if asked for
  std::vector<std::pair<std::string, bool>> verdicts;  // on the rules that were asked about
  Where where;
};

// What to find out about a position. The last four are rules, each of which gets a verdict.
struct CheckRequest {
  AttackRules rules;
  Where where;
  bool attacks = false;
  bool independent = false;
  bool quadrants = false;
  bool connected = false;
  Bishops bishops = Bishops::any;
};

// The result refers to `position`. Throws InputError as check does.
CheckedPosition examine(const Position& position, const CheckRequest& request);

}  // namespace queens
