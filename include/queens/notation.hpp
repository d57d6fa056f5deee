// Names for sizes, pieces, squares and sets of squares, in both directions. Each parser throws InputError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "queens/board.hpp"
#include "queens/count_type.hpp"

namespace queens {

std::string size_name(Size size);                   // 5x12
std::string file_name(int column);                  // a to z, then aa
std::string square_name(Square square, Size size);  // a1 is the bottom left

std::vector<std::string> names(const std::vector<Square>& squares, Size size);
// `Qd4`, or without `letters` just `d4`.
std::vector<std::string> names(const std::vector<PlacedPiece>& pieces, Size size, bool letters = true);

// The piece placement field, such as Q7/4Q3/8/8/7Q/8/8/1Q6, with no newline. Linear in the pieces and the rows.
std::string fen(Size size, const Placement& pieces);

// The strongest first: by how many squares each attacks on a large board.
std::vector<Piece> all_pieces();
std::vector<Piece> strongest_first(std::vector<Piece> pieces);
// As chess lists them: KQRBN, and then the others.
std::vector<Piece> pieces_by_rank();

std::string_view name_of(Rotation rotation);  // half-turn
Rotation rotation_named(std::string_view name);
std::string_view name_of(Piece piece);
std::string letters_of(const std::vector<Piece>& pieces);   // QQQQB
std::string pieces_name(const std::vector<Piece>& pieces);  // `4 queens`, or for unlike pieces their letters

// `1 queen`, `2 classes`.
std::string counted(Count count, std::string_view noun);

// For people: `0.25 s`, `3 min 20 s`, `41.5 days`.
std::string duration_name(double seconds);

// `what` names the value in the message.
long long parse_integer(std::string_view text, long long least, long long most, std::string_view what);

// `4` or `4..16`, as the values themselves.
std::vector<int> parse_range(std::string_view text, int least, int most, std::string_view what);

// `8` or `5x12`.
Size parse_size(std::string_view text, int longest_side = max_side);

// One size, or a range of square boards such as `8..16`, or of rectangles such as `2..4x5..8`, row by row.
std::vector<Size> parse_sizes(std::string_view text, int longest_side = max_side);

Piece parse_piece(char letter);
// A letter or a name.
Piece piece_named(std::string_view name);
// `QQQQB`, or with counts `4QB`.
std::vector<Piece> parse_pieces(std::string_view text);
inline constexpr int most_pieces = max_lines_side * max_lines_side;

Square parse_square(std::string_view text, Size size);

// A comma list of squares, rectangles (`a1:d4`), `diagonal`, `border`, `corners`, `black` and `white`. Sorted, without
// repeats.
std::vector<Square> parse_squares(std::string_view text, Size size);

// A comma list such as `d4,Bc3`. A square with no letter before it holds `unnamed`. Past 52 columns a
// small b starts a file, as in `bc3`. A small a always does.
std::vector<PlacedPiece> parse_placed_pieces(std::string_view text, Size size, Piece unnamed = Piece::queen);

}  // namespace queens
