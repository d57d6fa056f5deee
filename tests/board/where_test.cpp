#include "host/model/where.hpp"

#include "queens/errors.hpp"
#include "queens/notation.hpp"
#include "tests/support/catch.hpp"

using namespace queens;

TEST_CASE("squares are named as in chess, with files past z") {
  const Size size{30, 32};
  CHECK(square_name({29, 0}, size) == "a1");
  CHECK(square_name({0, 26}, size) == "aa30");
  for (int column = 0; column < size.columns; ++column) {
    const Square square{column % size.rows, column};
    CHECK(parse_square(square_name(square, size), size) == square);
  }
  CHECK(parse_placed_pieces("b2, Bb3,ab4,nab5", size) ==
        std::vector<PlacedPiece>{{{28, 1}}, {{27, 1}, Piece::bishop}, {{26, 27}}, {{25, 27}, Piece::knight}});
  for (const char* bad : {"", "4", "d", "d0", "d31", "ag1", "d4x", "d-1"}) {
    CHECK_THROWS_AS(parse_square(bad, size), InputError);
  }
}

TEST_CASE("sizes, ranges and sets parse, or are refused") {
  CHECK(parse_sizes("5x12") == std::vector<Size>{{5, 12}});
  CHECK(parse_sizes("7..8") == std::vector<Size>{{7, 7}, {8, 8}});
  for (const char* bad : {"0", "-3", "33", "abc", "8..4", "8x", "1..33", "8.5"}) {
    CHECK_THROWS_AS(parse_sizes(bad), InputError);
  }
  CHECK(parse_squares("border", {5, 4}).size() == 14);
  CHECK(parse_squares("b2:a1,diagonal", {8, 8}).size() == 10);
}

TEST_CASE("a problem keeps only the symmetries of its limits") {
  const Size size{8, 8};
  CHECK(symmetries_keeping(size, {}).order() == 8);
  CHECK(symmetries_keeping({5, 8}, {}).order() == 4);
  CHECK(symmetries_keeping(size, {.only = parse_squares("diagonal", size)}).order() == 4);
  CHECK(symmetries_keeping(size, {.place = parse_placed_pieces("a1,h8", size)}).order() == 4);
  CHECK(symmetries_keeping(size, {.place = parse_placed_pieces("a1,Bh8", size)}).order() == 2);
  CHECK_THROWS_AS(allowed_squares(size, {.place = {{{0, 0}}}, .forbid = {{0, 0}}}), InputError);
}

TEST_CASE("an unknown set lists the known ones") {
  CHECK_THROWS_WITH(parse_squares("a1,edge", {8, 8}),
                    Catch::Matchers::Contains("'edge' is not a set; use diagonal, border"));
}
