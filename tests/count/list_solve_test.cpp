#include <set>

#include "host/engines/solve/methods.hpp"
#include "host/reference/count.hpp"
#include "queens/errors.hpp"
#include "queens/list.hpp"
#include "queens/solve.hpp"
#include "tests/count/problems.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using namespace queens::test;

namespace {

Placement placement_of(std::span<const int> columns) {
  Placement queens;
  for (int row = 0; row < std::ssize(columns); ++row) {
    if (columns[row] != no_queen) queens.push_back({{row, columns[row]}});
  }
  return queens;
}

std::vector<Placement> listed(const ListProblem& problem, int threads) {
  std::vector<Placement> all;
  const auto keep = [&](std::span<const int> columns) {
    all.push_back(placement_of(columns));
    return true;
  };
  const u64 visited = list(problem, keep, {.threads = threads});
  REQUIRE(visited == all.size());
  return all;
}

std::vector<Placement> by_reference(const Puzzle& puzzle, bool unique) {
  std::vector<Placement> all;
  reference::for_each_solution(puzzle, [&](const Placement& solution) {
    if (!unique || canonical(solution, puzzle.group, puzzle.size) == solution) all.push_back(solution);
  });
  return all;
}

bool is_peaceful(const Placement& queens) {
  for (std::size_t i = 0; i < queens.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (reference::queens_attack(queens[i].square, queens[j].square, {}, false)) return false;
    }
  }
  return true;
}

}  // namespace

TEST_CASE("list gives the reference's solutions, in its order") {
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    const CountProblem problem = random_problem(random, 7);
    const bool unique = round % 2 == 0;
    INFO(puzzle_of(problem).fingerprint() << (unique ? " unique" : ""));
    REQUIRE((listed({problem.size, problem.queens, problem.torus, problem.where, unique}, 1 + round % 3) ==
             by_reference(puzzle_of(problem), unique)));
  }
}

TEST_CASE("list is the same on every SIMD target") {
  const auto flat = by_reference({{11, 11}, {}, false, {}}, false);
  const auto torus = by_reference({{11, 11}, {}, true, {}}, true);
  on_each_simd_target([&] {
    CHECK((listed({.size = {11, 11}}, 2) == flat));
    CHECK((listed({.size = {11, 11}, .torus = true, .unique = true}, 1) == torus));
  });
}

TEST_CASE("list finishes the last rows of the widest board") {
  // Rows 0 to 20 of a solution are placed, and the search has to find the rest, column 31 among them.
  std::vector<int> columns;
  for (u64 seed = 0; columns.empty() || std::ranges::find(columns, 31) - columns.begin() < 22; ++seed) {
    columns = solve({.size = 32, .seed = seed}).queens;
  }
  const Where where{.place = placement_of(std::span(columns).first(21))};
  const std::vector<Placement> all = listed({.size = {32, 32}, .where = where}, 2);
  CHECK((all == by_reference({{32, 32}, {}, false, where}, false)));
  CHECK(std::ranges::count(all, placement_of(columns)) == 1);
}

TEST_CASE("a long list stays in order, and stops at its limit or when told") {
  const std::vector<Placement> all = listed({.size = {17, 17}, .limit = 30000}, 3);
  CHECK(all.size() == 30000);
  CHECK((std::ranges::adjacent_find(all, std::greater_equal{}) == all.end()));
  CHECK(std::ranges::all_of(all, is_peaceful));
  CHECK(listed({.size = {8, 8}, .limit = 0}, 1).empty());
  CHECK(list({.size = {20, 20}}, [](auto) { return false; }) == 1);
  CHECK_THROWS_AS(list({.size = {32, 32}}, [](auto) { return true; }, {.cancelled = [] { return true; }}), Stopped);
}

TEST_CASE("repair solves every size that has a solution") {
  for (int size = 1; size <= 300; ++size) {
    INFO(size);
    const SolveResult result = solve({.size = size, .seed = size});
    REQUIRE(std::ssize(result.queens) == (size == 2 || size == 3 ? 0 : size));
    REQUIRE(is_peaceful(placement_of(result.queens)));
  }
  const SolveResult fresh = solve({.size = 1000});
  CHECK(solve({.size = 1000, .seed = fresh.seed}).queens == fresh.queens);
  CHECK(solve({.size = 1000, .seed = fresh.seed + 1}).queens != fresh.queens);
}

TEST_CASE("with restrictions, solve finds a solution exactly when there is one") {
  std::mt19937 random(6);
  for (int round = 0; round < 400; ++round) {
    const CountProblem problem = random_problem(random, 8);
    if (!problem.size.is_square()) continue;
    const Puzzle puzzle(problem.size, {}, false,
                        std::ssize(problem.where.place) > problem.size.rows ? Where{} : problem.where);
    INFO(puzzle.fingerprint());
    const std::vector<Placement> all = by_reference(puzzle, false);
    for (const SolveMethod method : {SolveMethod::repair, SolveMethod::shuffle}) {
      if (puzzle.is_unrestricted() || (method == SolveMethod::shuffle && all.empty())) continue;
      const SolveResult result = solve({puzzle.size.rows, problem.where, method, round});
      REQUIRE(result.queens.empty() == all.empty());
      REQUIRE(std::ranges::count(all, placement_of(result.queens)) == (all.empty() ? 0 : 1));
    }
  }
}

TEST_CASE("the exact search agrees with the count on sparse boards, whatever its turns", "[arithmetic]") {
  std::mt19937 random(7);
  const RunOptions options{.backend = Backend::cpu, .threads = 1};
  int solved = 0;
  for (int round = 0; round < 120; ++round) {
    const int side = 10 + round % 9;
    CountProblem problem{.size = {side, side}, .method = CountMethod::backtrack};
    solving::OpenSquares open(side, std::vector<bool>(side, true));
    for (int at = 0; at < side * side; ++at) {
      if (random() % side < 6) continue;
      open[at / side][at % side] = false;
      problem.where.forbid.push_back({at / side, at % side});
    }
    const bool is_possible = count(problem, options).solutions > 0;
    solved += is_possible ? 1 : 0;
    for (const solving::Turns turns : {solving::Turns{1, 0, 0}, solving::Turns{1, 0, 1000}, solving::Turns{1, 50, 2}}) {
      solving::Dice dice(round, options);
      SolveResult result;
      solving::search_exactly(open, {}, dice, result, turns);
      REQUIRE(result.queens.empty() == !is_possible);
      problem.where.place = placement_of(result.queens);
      if (is_possible) REQUIRE(count(problem, options).solutions == 1);
    }
  }
  CHECK(solved > 30);
  CHECK(solved < 90);
}

TEST_CASE("solve refutes a large board whose rows are short of columns or diagonals") {
  Where crowded;
  Where one_colour;
  Where two_quarters;
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column) {
      if (row < 16 && column >= 15) crowded.forbid.push_back({row, column});
      if (row < 16 && column >= 16) two_quarters.forbid.push_back({row, column});
      if ((row + column) % 2 == 0) one_colour.forbid.push_back({row, column});
    }
  }
  CHECK(solve({32, crowded}).queens.empty());
  CHECK(solve({32, two_quarters}).queens.empty());
  CHECK(solve({32, one_colour}).queens.empty());
}

TEST_CASE("shuffle takes 8! / 92 attempts on average, and reaches every solution") {
  constexpr int runs = 1500;
  double attempts = 0;
  std::set<std::vector<int>> seen;
  for (u64 seed = 0; seed < runs; ++seed) {
    const SolveResult result = solve({.size = 8, .method = SolveMethod::shuffle, .seed = seed});
    attempts += static_cast<double>(result.attempts);
    seen.insert(result.queens);
  }
  CHECK(std::abs(attempts / runs - 438.3) < 40);
  CHECK(seen.size() == 92);
}
