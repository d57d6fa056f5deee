#include "queens/check.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "host/pictures/picture.hpp"
#include "host/reference/position.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"
#include "tests/support/catch.hpp"

using namespace queens;
using Catch::Matchers::Matches;

namespace {

// The positions as FEN, or the refusal.
std::string read(std::string_view text, const ReadOptions& options = {}) {
  std::string all;
  try {
    for (const Position& position : read_positions(text, options))
      all += (all.empty() ? "" : " ") + fen(position.size, position.pieces);
  } catch (const InputError& error) {
    return error.what();
  }
  return all;
}

Placement random_pieces(std::mt19937& random, Size size, int count, std::string_view letters) {
  std::set<Square> squares;
  while (count-- > 0)
    squares.insert({static_cast<int>(random() % size.rows), static_cast<int>(random() % size.columns)});
  Placement pieces;
  for (const Square square : squares) pieces.push_back({square, Piece{letters[random() % letters.size()]}});
  return pieces;
}

constexpr Size four{4, 4};

}  // namespace

TEST_CASE("a position is read however it is typed") {
  for (const char* const text : {
           "1Q2/3Q/Q3/2Q1",
           "1q2/3q/q3/2q1 w - - 0 1\n",
           "[Event \"1/2\"]\n[FEN \"1Q2/3Q/Q3/2Q1 w - - 0 1\"]\n",
           "0100\n0001\n1000\n0010",
           "\ufeffFour queens, 01/02/2024\r\n\r\n0 1 0 0\r\n0 0 0 1\r\n1 0 0 0\r\n0 0 1 0\r\nsafe: none\r\n",
           "4\n0,1,0,0,\n0,0,0,1,\n1,0,0,0,\n0,0,1,0,\n,,,,\n",
           "0\t1\t0\t0\r\r0\t0\t0\t1\r\r1\t0\t0\t0\r\r0\t0\t1\t0\r",
           "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]",
           ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0\n",
           "Title\n-----\n.Q..\n\n...q\nQ...\n..Q.\n",
           "- Q - -\n- - - Q\nQ - - -\n- - Q -\nFigure 1. Four queens.\n",
           ("  +---+---+---+---+\n4 | . | Q | . | . | 4\n  +---+---+---+---+\n3 | . | . | . | Q | 3\n"
            "2 | Q | . | . | . | 2\n1 | . | . | Q | . | 1\n    a   b   c   d\n"),
           "· ♛ · ·\n· · · ♛\n♛ · · ·\n· · ♛ ·\n",
           "1 3 0 2",
           "2,4,1,3\n",
           "4\n[1, 3, 0, 2]",
           "2413",
           "1.0,3.0,0.0,2.0",
           "[\n{\n\"queens\": [\n1,\n3,\n0,\n2\n]\n}\n]",
           "2\n4\n1\n3\n",
           "Solution 1: 1 3 0 2",
           "{\n  \"queens\": [\n 1, 3, 0, 2 ]\n}\n",
       }) {
    CAPTURE(text);
    CHECK(read(text) == "1Q2/3Q/Q3/2Q1");
  }
  CHECK(read("Qb4, qd3,\nA2 and c1.", {four}) == "1Q2/3Q/Q3/2Q1");
  CHECK(read("b4\nd3\na2\nc1", {four, {}, true}) == "1Q2/3Q/Q3/2Q1");
  CHECK(read("Bb4 bc4 n1", {four}).starts_with("line 1: n1 is off"));
  CHECK(read("Bb4 bc4 Ka1", {four}) == "1BB1/4/4/K3");
  CHECK(read("----\n-k--\n----\n") == "4/1K2/4");
  CHECK(read(",1,,\n0,,,3\n", {four}) == "4/1Q2/4/4 Q3/4/4/3Q");
  CHECK(read("1 3", {Size{2, 5}, 1}) == "Q4/2Q2");
}

TEST_CASE("what is ragged or ambiguous is refused, with its line") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "the input is empty"},
      {"\nhello", "line 2: no position.*"},
      {"1Q2/3Q/Q2/2Q1", "line 1: row 3 of the FEN has 3 squares, but row 1 has 4"},
      {"1P2/3Q/Q3/2Q1", "line 1: 'P' in the FEN is not a piece.*"},
      {"1X2/3Q/Q3/2Q1", "line 1: 'X' in the FEN is not a piece.*"},
      {"Q99999999999999999999/8", "line 1: a FEN row is wider.*"},
      {".Q..\n...Q\nQ..\n..Q.", "line 3: this row has 3 squares, but line 1 has 4"},
      {".Q.\n...Q\nQ...\n..Q.", "line 1: this row has 3 squares, but line 2 has 4"},
      {".X..\n...Q\nQ...\n..Q.", "line 1: 'X' is not a square of a grid.*"},
      {"0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 2 0", "line 4: '2' is not a square of a grid.*"},
      {"0100\n0001\n1000\nOO1O", "line 4: 'O' is not a square of a grid.*"},
      {"0100\n0001\n\n1000\n0010", "line 4: the blank line.*--size.*"},
      {"Q,,,\n,,Q,\n,,,Q\n,Q,,", "line 1: .*blank.*"},
      {"#DIV/0!,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0", "line 1: .* is not a square of a grid.*"},
      {"0 1", "line 1: this could be.*"},
      {"Qa8, Qe7", "line 1: .*needs --size"},
      {"2 3 1 2", "line 1: the columns could count from 0 or from 1.*"},
      {"0 4 1 2", "line 1: column 4 is off the 4x4 board.*"},
      {"1 3 x 2 0", "line 1: 'x' is not a column number"},
      {"1,,0,2", "line 1: entry 2 is blank.*"},
      {"{\"queens\":[0]}\n{\"queens\":[0,", "line 2: the JSON is malformed.*"},
      {"{\"queens\":[0,2]}", "line 1: each column must be.*"},
  };
  for (const auto& [text, message] : cases) CHECK_THAT(read(text), Matches(message));
  CHECK_THAT(read("a1\nb3", {four}), Matches("line 2: .*--lines together.*"));
  CHECK(read("a1 Ba1", {four}) == "line 1: two pieces stand on a1");
  CHECK(read("Q2/3/3", {four}) == "line 1: the board is 3x3, but --size says 4x4");
  CHECK_THAT(read(std::string("\xff\xfeQ\0", 4)), Matches(".*UTF-16.*"));
}

TEST_CASE("every picture reads back as the position that it shows") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 600; ++trial) {
    const int longest = trial % 3 == 0 ? 32 : 4;
    const Size size{1 + static_cast<int>(random() % longest), 1 + static_cast<int>(random() % longest)};
    const Placement pieces = random_pieces(random, size, 1 + trial % 5, trial % 2 == 0 ? "Q" : "KQRBN");
    const Picture picture{size, pieces, check(size, pieces, {.total = trial % 4 == 0}).safe_squares,
                          "Class 1 <&>: a1 b2"};
    const std::string expected = fen(size, pieces);
    const std::string attacks = "Lines:\n" + number_grid(size, count_attacks(size, pieces));
    // A board of one or two rows, or as few columns, can look like something else.
    const ReadOptions options{std::min(size.rows, size.columns) < 3 ? std::optional(size) : std::nullopt};
    for (const std::string& text : {expected, grid_text(size, pieces)}) {
      CAPTURE(text);
      REQUIRE(read(text, options) == expected);
    }
    for (const std::string& text : {board_text(picture, false) + attacks, svg({&picture, 1})}) {
      CAPTURE(text);
      REQUIRE(read(text) == expected);
    }
  }
}

TEST_CASE("a caption stays text in a picture") {
  const Picture picture{four, {}, {}, "<script>&\"\x01"};
  CHECK(svg({&picture, 1}).find(">&#60;script&#62;&#38;&#34; </text>") != std::string::npos);
}

TEST_CASE("large boards are scored as the reference scores them") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 64; ++trial) {
    const AttackRules rules{(trial & 1) != 0, (trial & 2) != 0, (trial & 4) != 0};
    const int rows = longest_detailed_side + 1 + trial / 8 % 2;
    const Size size{rows, rules.torus ? rows : 3 + static_cast<int>(random() % 140)};
    const Placement queens = random_pieces(random, size, trial < 32 ? 30 : 200, "Q");
    const CheckResult result = check(size, queens, rules);
    REQUIRE(result.safe_squares == reference::safe_squares(size, queens, rules));
    REQUIRE(result.pairs == reference::attacking_pairs(size, queens, rules));
    REQUIRE(result.safe == result.safe_squares.size());
    REQUIRE(result.attacking_pairs == result.pairs.size());
  }
}

TEST_CASE("check refuses what is past its limits") {
  CHECK_THROWS_AS(check({200, 200}, {{{0, 0}, Piece::knight}}), InputError);
  CHECK_THROWS_AS(check({100000, 100000}, {{{0, 0}}}), InputError);
  CHECK_THROWS_AS(check({4, 5}, {}, {.torus = true}), InputError);
  CHECK_THROWS_AS(check(four, {{{4, 0}}}), InputError);
}
