// Counting and listing any piece, among walls and under a symmetry.
#include <random>
#include <set>

#include "host/engines/cliques/cliques.hpp"
#include "host/model/job.hpp"
#include "host/reference/peaceful.hpp"
#include "queens/errors.hpp"
#include "queens/list.hpp"
#include "queens/notation.hpp"
#include "queens/solve.hpp"
#include "tests/count/problems.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

CountProblem random_pieces(std::mt19937& random) {
  for (;;) {
    CountProblem problem = random_problem(random, 5);
    const Size size = problem.size;
    problem.piece = all_pieces()[random() % all_pieces().size()];
    for (PlacedPiece& placed : problem.where.place) placed.piece = problem.piece;
    problem.queens = random() % 6;
    problem.symmetry = random() % 3 == 0 ? static_cast<Rotation>(random() % 3) : Rotation::none;
    for (u32 walls = random() % 2 == 0 ? 0 : random() % 4; walls > 0; --walls) {
      const Square wall{static_cast<int>(random() % size.rows), static_cast<int>(random() % size.columns)};
      problem.where.wall.insert(problem.where.wall.end(),
                                {wall, image(wall, Symmetry{static_cast<u8>(random() % 4)}, size)});
    }
    try {
      return checked(problem);
    } catch (const InputError&) {
      continue;  // a combination that makes no sense
    }
  }
}

std::vector<Placement> every_solution(const CountProblem& problem) {
  SquareSet allowed = allowed_squares(problem.size, problem.where);
  std::vector<Square> placed;
  for (const auto [square, piece] : problem.where.place) allowed.erase(placed.emplace_back(square));
  std::vector<Square> others;
  for (const Square square : parse_squares("black,white", problem.size)) {
    if (allowed.contains(square)) others.push_back(square);
  }
  std::vector<Placement> all;
  reference::for_each_peaceful(problem, Symmetry::identity, placed, others, nullptr,
                               [&](const Placement& solution) { all.push_back(solution); });
  return all;
}

const RunOptions one_thread{.backend = Backend::cpu, .threads = 1};

}  // namespace

TEST_CASE("counts, classes, maps and lists of any piece agree with brute force", "[arithmetic]") {
  std::mt19937 random(15);
  int with_solutions = 0;
  for (int round = 0; round < 250; ++round) {
    CountProblem problem = random_pieces(random);
    problem.unique = true;
    problem.by_square = round % 4 == 0;
    INFO(count_job({&problem, 1}).description);
    const std::vector<Placement> all = every_solution(problem);
    with_solutions += all.empty() ? 0 : 1;
    std::set<Placement> classes;
    std::vector table(problem.size.rows, std::vector<Count>(problem.size.columns));
    for (const Placement& solution : all) {
      classes.insert(canonical(solution, symmetries_of(problem), problem.size));
      for (const auto [square, piece] : solution) ++table[square.row][square.column];
    }
    for (const CountMethod method : {CountMethod::automatic, CountMethod::cliques, CountMethod::reference}) {
      problem.method = method;
      const CountResult result = count(problem, one_thread);
      REQUIRE(result.solutions == all.size());
      REQUIRE(result.classes == classes.size());
      if (problem.by_square) REQUIRE(result.by_square == table);
    }
    for (const bool unique : {false, true}) {
      std::vector<Placement> listed;
      list_placements(
          {problem.size, problem.queens, problem.torus, problem.where, unique, {}, problem.piece, problem.symmetry},
          [&](const Placement& solution) { return !listed.emplace_back(solution).empty() || problem.queens == 0; });
      REQUIRE((listed == (unique ? std::vector(classes.begin(), classes.end()) : all)));
    }
  }
  CHECK(with_solutions > 100);
}

TEST_CASE("the parts of any division add up, with any memory, and each passes its audit", "[arithmetic]") {
  std::mt19937 random(16);
  for (int round = 0; round < 100; ++round) {
    const CountProblem problem = random_pieces(random);
    INFO(count_job({&problem, 1}).description);
    const auto search =
        cliques::make_search(problem, Symmetry::identity, {static_cast<u32>(2 + random() % 4), round % 3, round % 2});
    search->prepare(round % 4 * 40'000, 1);
    const auto weights = run_parts(*search->cpu_worker(), all_parts(*search));
    REQUIRE(total(weights) == every_solution(problem).size());
    REQUIRE((run_parts(*search->audit_worker(), all_parts(*search)) == weights));
  }
}

// OEIS A051223, A099152, A201513, A002465, A287227 and A018807.
TEST_CASE("other pieces give the published counts") {
  const auto output = [](const std::string& arguments) { return shell("queens count " + arguments).out; };
  CHECK(output("10..13 --piece amazon --format bfile") == "10 4\n11 44\n12 156\n13 1876\n");
  CHECK(output("8..9 --piece S --format bfile") == "8 2113\n9 12657\n");
  CHECK(output("8 --piece K --format bfile") == "8 119138166\n");
  CHECK(output("8 --piece B --format bfile") == "8 22522960\n");
  CHECK(output("4 --number all --format bfile --offset 0") == "0 1\n1 16\n2 44\n3 24\n4 2\n");
  CHECK(output("8 --piece K --number most") == "8x8, 16 kings: 281571 solutions (cliques, cpu)\n");
  CHECK(output("1..3x1..3 --piece R --format bfile") == "1 1\n2 2\n3 2\n4 3\n5 6\n6 6\n");
  CHECK(output("7 --number 8 --wall c4") == "7x7, 8 queens, 1 wall: 2 solutions (cliques, cpu)\n");
  CHECK(output("24 --torus") == "24x24 torus: 0 solutions (by Pólya's theorem of 1918, with no search)\n");
  CHECK(shell("queens count 32x10 --piece K --number 45").status == 2);
}

TEST_CASE("solve finds a planted solution among restrictions, up to its longest side") {
  std::mt19937 random(17);
  for (const int side : {33, 64, 65, longest_restricted_side}) {
    const std::vector<int> planted = solve({.size = side, .seed = 1}).queens;
    SolveProblem problem{
        .size = side, .where = {.place = {{{0, planted[0]}}}, .only = std::vector<Square>()}, .seed = 2};
    for (int row = 0; row < side; ++row) {
      problem.where.only->insert(problem.where.only->end(),
                                 {{row, planted[row]}, {row, static_cast<int>(random() % side)}});
    }
    CHECK(std::ssize(solve(problem).queens) == side);
    // The last two rows are left one column between them.
    std::erase_if(*problem.where.only, [&](Square square) { return square.row >= side - 2; });
    problem.where.only->insert(problem.where.only->end(), {{side - 2, side - 1}, {side - 1, side - 1}});
    CHECK(solve(problem).queens.empty());
  }
}

TEST_CASE("shards of all the numbers and of a map merge to the unsplit answer") {
  const std::string command = GENERATE("queens count 5 --piece K --number all --unique", "queens count 7 --by-square");
  CHECK(shell("cd \"$XDG_STATE_HOME\" && for i in 0 1; do " + command +
              " --shard $i/2 --journal $i >/dev/null; done; queens merge 0 1")
            .out == shell(command).out);
}

}  // namespace queens::test
