#include "queens/check.hpp"

#include "host/pictures/picture.hpp"
#include "host/reference/position.hpp"
#include "tests/check/support.hpp"
#include "tests/support/catch.hpp"

using namespace queens;
using namespace queens::test;

TEST_CASE("a caption stays text in a picture") {
  const Picture picture{four, {}, {}, "<script>&\"\x01"};
  CHECK(svg({&picture, 1}).contains(">&#60;script&#62;&#38;&#34; </text>"));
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
