#include <set>

#include "host/engines/lines/witness.hpp"
#include "host/reference/position.hpp"
#include "host/run/runner.hpp"
#include "queens/errors.hpp"
#include "tests/lines/support.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using namespace queens::test;
using lines::Problem;

namespace {

Tally brute_force(const Problem& problem, const Goal& goal) {
  const Size size = problem.size;
  const SymmetryGroup group = symmetries_keeping(size, problem.where);
  WideSquareSet allowed = wide_allowed_squares(size, problem.where);
  for (const PlacedPiece placed : problem.where.place) allowed.erase(placed.square);
  Tally total{goal.bound};
  Placement queens = problem.where.place;
  const auto extend = [&](const auto& again, int from) -> void {
    if (std::ssize(queens) == problem.queens) {
      const auto safe = static_cast<int>(reference::safe_squares(size, queens, {.total = problem.total}).size());
      if (safe > total.bound || (problem.independent && !reference::attacking_pairs(size, queens, {}).empty())) return;
      const Bucket one{1, Count(stabiliser_size(queens, group, size)), {canonical(queens, group, size)}};
      return total.add({total.bound, {{safe, one}}}, goal);
    }
    for (int at = from; at < size.rows * size.columns; ++at) {
      const Square square{at / size.columns, at % size.columns};
      if (!allowed.contains(square)) continue;
      queens.push_back({square});
      again(again, at + 1);
      queens.pop_back();
    }
  };
  extend(extend, 0);
  return total;
}

void check_on_each_target(Search& search, const Tally& expected) {
  CAPTURE(search.outline().label);
  on_each_simd_target([&] { REQUIRE(run_all(search, *search.cpu_worker()) == expected); });
}

}  // namespace

TEST_CASE("lines agrees with brute force on small problems", "[arithmetic]") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 160; ++trial) {
    const Problem problem = trial % 8 == 0   ? random_problem(random, 1, 3, 1, 9)
                            : trial % 8 == 1 ? random_problem(random, 4, 5, 4, 4)
                                             : random_problem(random, 1, 6, 1, 3);
    const Goal goal = random_goal(random, problem, 3);
    const auto search = lines_search(problem, goal);
    const Tally expected = brute_force(problem, goal);
    check_on_each_target(*search, expected);
    if (trial % 3 == 0) REQUIRE(run_all(*search, *search->audit_worker()) == expected);
  }
}

TEST_CASE("lines agrees with brute force on the largest boards, with few squares open") {
  std::mt19937 random(2);
  const std::array<Size, 6> sizes{{{32, 32}, {32, 9}, {7, 32}, {64, 64}, {64, 5}, {33, 64}}};
  for (int trial = 0; trial < 12; ++trial) {
    const Size size = sizes[trial % sizes.size()];
    Problem problem{size, trial < 6 ? 3 : std::max(size.rows, size.columns), false, trial % 4 == 3};
    std::vector<Square> open{{0, 0}, {size.rows - 1, 0}, {0, size.columns - 1}, {size.rows - 1, size.columns - 1}};
    while (std::ssize(open) < problem.queens + 9) {
      const Square square{between(random, 0, size.rows - 1), between(random, 0, size.columns - 1)};
      if (std::ranges::count(open, square) == 0) open.push_back(square);
    }
    for (int placed = 0; placed < problem.queens - 3; ++placed) problem.where.place.push_back({open.rbegin()[placed]});
    problem.where.only = open;
    const Goal goal{Goal::Kind::best, 4096, 3};
    check_on_each_target(*lines_search(problem, goal), brute_force(problem, goal));
  }
}

TEST_CASE("lines agrees with its audit, part by part, where the bound does the work", "[arithmetic]") {
  std::mt19937 random(3);
  int found = 0;
  for (int trial = 0; trial < 12; ++trial) {
    const Problem problem = random_problem(random, 8, 10, 3, 4);
    const auto best = lines_search(problem, {Goal::Kind::best, 100, 0});
    const Goal goal{Goal::Kind::all, run_all(*best, *best->cpu_worker()).bound + 2, 3};
    const auto search = lines_search(problem, goal);
    CAPTURE(search->outline().label);
    const std::vector<Part> parts = sample_of(*search, 5);
    const Collector audited = run_parts(*search->audit_worker(), goal, parts);
    REQUIRE(run_parts(*search->cpu_worker(), goal, parts).by_part == audited.by_part);
    found += audited.total.by_score.empty() ? 0 : 1;
  }
  CHECK(found >= 8);
}

TEST_CASE("lines gives the published counts of minimum dominating sets", "[slow]") {
  struct Known {
    Problem problem;
    Count placements, classes;
  };
  // OEIS A002564 and A002563; A002568 and A002567; A002566 and A002565.
  for (const auto& [problem, placements, classes] :
       {Known{{{8, 8}, 5}, 4860, 638}, Known{{{13, 13}, 7}, 288, 41}, Known{{{17, 17}, 9}, 124, 22},
        Known{{{8, 8}, 5, true}, 728, 91}, Known{{{12, 12}, 7, true}, 840, 105},
        Known{{{8, 8}, 5, false, true}, 352, 56}}) {
    const auto search = lines_search(problem, {Goal::Kind::all, 0, 0});
    check_on_each_target(*search, {0, {{0, {placements, 8 * classes}}}});
  }
}

TEST_CASE("lines finds its witnesses again on large boards, alike on every target", "[arithmetic]") {
  for (const Problem& problem : {Problem{{37, 37}, 19}, Problem{{34, 34}, 18}, Problem{{41, 40}, 21},
                                 Problem{{25, 25}, 13, true}, Problem{{19, 19}, 11, false, true}}) {
    CAPTURE(problem.size.rows);
    const std::optional<Placement> witness = lines::find_witness(problem, 0, 100'000);
    REQUIRE(witness);
    CHECK(std::ssize(*witness) == problem.queens);
    CHECK(reference::safe_squares(problem.size, *witness, {.total = problem.total}).empty());
    CHECK((!problem.independent || reference::attacking_pairs(problem.size, *witness, {}).empty()));
    on_each_simd_target([&] { CHECK(lines::find_witness(problem, 0, 100'000) == witness); });

    // With most other squares forbidden, the whole search must not prune it.
    Problem narrowed = problem;
    narrowed.where.only.emplace();
    for (const PlacedPiece row : *witness) {
      for (const PlacedPiece column : *witness) {
        if (row == column || (row.square.row * 7 + column.square.column * 3) % 5 == 0)
          narrowed.where.only->push_back({row.square.row, column.square.column});
      }
    }
    const auto search = lines::make_search(narrowed, {Goal::Kind::all, 0, 1000}, {.unit_depth = 2, .depth = 2});
    const std::vector<Placement> boards = run_all(*search, *search->cpu_worker()).by_score[0].boards;
    CHECK(std::ranges::count(boards,
                             canonical(*witness, symmetries_keeping(problem.size, narrowed.where), problem.size)) == 1);
  }
}

// A lost bound or a worse step changes no answer, and shows only here.
TEST_CASE("lines refutes large boards in as few nodes as it used to", "[slow]") {
  const auto nodes = [](const Problem& problem) {
    const Goal goal{Goal::Kind::all, 0, 0};
    const auto search = lines::make_search(problem, goal, {.unit_depth = 10, .depth = 10});
    const Collector all = run_parts(*search->cpu_worker(), goal, sample_of(*search));
    CHECK(all.total.by_score.empty());
    return static_cast<double>(all.nodes);
  };
  CHECK_THAT(nodes({{28, 28}, 14}), Catch::Matchers::WithinRel(63209.0, 0.05));
  CHECK_THAT(nodes({{43, 43}, 21}), Catch::Matchers::WithinRel(11561.0, 0.05));
  CHECK_THAT(nodes({{20, 20}, 11, false, true}), Catch::Matchers::WithinRel(25726.0, 0.05));
}

TEST_CASE("a greedy placement obeys the rules") {
  std::mt19937 random(5);
  int found = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const Problem problem = random_problem(random, 3, 32, 1, 9);
    const std::optional<Placement> queens = lines::place_greedily(problem);
    if (!queens) continue;
    ++found;
    CHECK(std::set(queens->begin(), queens->end()).size() == static_cast<size_t>(problem.queens));
    for (const PlacedPiece placed : problem.where.place) CHECK(std::ranges::count(*queens, placed) == 1);
    for (const Square square : problem.where.forbid)
      CHECK(std::ranges::count(*queens, square, &PlacedPiece::square) == 0);
    CHECK((!problem.independent || reference::attacking_pairs(problem.size, *queens, {}).empty()));
  }
  CHECK(found > 30);
}

TEST_CASE("lines finds the same first witness on any number of threads") {
  const auto search = lines_search({{10, 10}, 6}, {Goal::Kind::first, 0, 1});
  const auto witness = [&](int threads) {
    return Runner({.backend = Backend::cpu, .threads = threads}, {"dominate", "{}"}).run(*search).tally;
  };
  const Tally tally = witness(1);
  CHECK(reference::safe_squares({10, 10}, tally.by_score.at(0).boards.at(0), {}).empty());
  CHECK(witness(3) == tally);
}

TEST_CASE("a cancelled lines worker delivers only whole parts, and can be used again") {
  const Goal goal{Goal::Kind::all, 0, 2};
  const auto search = lines_search({{8, 8}, 5}, goal);
  const auto worker = search->cpu_worker();
  const std::vector<Part> parts = sample_of(*search);
  Collector stopped(goal);
  stopped.polls_left = 200;
  worker->run(parts, stopped);
  const Collector whole = run_parts(*worker, goal, parts);
  CHECK(whole.total.weight() == 4860);
  CHECK((!stopped.by_part.empty() && stopped.by_part.size() < parts.size()));
  for (const auto& [part, tally] : stopped.by_part) CHECK(tally == whole.by_part.at(part));
}

TEST_CASE("lines says what it cannot take") {
  CHECK(!lines::why_not({{64, 64}, 64}));
  CHECK(lines::why_not({{64, 64}, 65}));
  CHECK(lines::why_not({{8, 65}, 8}));
  const Problem with_bishop{{8, 8}, 4, false, false, {.place = {{{0, 0}, Piece::bishop}}}};
  CHECK_THROWS_AS(lines_search(with_bishop, {}), InputError);
}
