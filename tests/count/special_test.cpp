// The counts that have a method of their own: spare lines, amazons, semi-queens, full tori, rooks and a few leapers.
#include "host/engines/cliques/counter.hpp"
#include "host/engines/cliques/rook_numbers.hpp"
#include "host/engines/cliques/series.hpp"
#include "host/engines/cliques/sweep.hpp"
#include "host/engines/divisions.hpp"
#include "host/engines/semi/semi.hpp"
#include "host/model/job.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"
#include "tests/count/problems.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/simd.hpp"

namespace queens::test {
namespace {

Count solutions_by(CountMethod method, CountProblem problem) {
  problem.method = method;
  return *count(problem, {.backend = Backend::cpu, .threads = 1}).solutions;
}

// Each part passes its audit, on every SIMD target.
Count audited_total(Search& search, const std::vector<Part>& parts) {
  const auto weights = run_parts(*search.audit_worker(), parts);
  on_each_simd_target([&] { REQUIRE((run_parts(*search.cpu_worker(), parts) == weights)); });
  return total(weights);
}

struct NeverCancelled final : Control {
  bool cancelled() const override { return false; }
  int bound() const override { return 0; }
  void deliver(Part /*part*/, Tally /*tally*/) override {}
};

}  // namespace

TEST_CASE("backtracking counts each of its pieces under each opening", "[arithmetic]") {
  std::mt19937 random(21);
  int with_solutions = 0;
  for (int round = 0; round < 240; ++round) {
    CountProblem problem = random_puzzle(random, 7);
    if (round % 3 == 2) problem.where = {};
    const Puzzle puzzle = puzzle_of(problem);
    INFO(puzzle.fingerprint() << ", round " << round);
    const Count expected = solutions_by(CountMethod::reference, problem);
    with_solutions += expected > 0 ? 1 : 0;
    const auto division = backtrack::divide(
        puzzle, Symmetry::identity,
        {.most_nodes = 200 + random() % 20000, .probes = 8, .opening = backtrack::Opening{round % 3}});
    const auto search =
        backtrack::make_search(puzzle, Symmetry::identity, division_from<backtrack::Division>(division_text(division)));
    REQUIRE(audited_total(*search, all_parts(*search)) == expected * search->outline().denominator);
  }
  CHECK(with_solutions > 150);
}

TEST_CASE("the last three rows, and an amazon's leaps, are right on the widest boards", "[arithmetic]") {
  for (const Piece piece : {Piece::queen, Piece::semi_queen, Piece::amazon}) {
    for (const Size size : {Size{4, 32}, Size{32, 32}}) {
      const Puzzle puzzle(size, 4, false, {.forbid = {{1, 3}}}, piece);
      const auto search = backtracking(puzzle, {.most_nodes = 1 << 17});
      CHECK(audited_total(*search, sampled_parts(*search, 2)) > 0);
    }
  }
  CHECK(solutions_by(CountMethod::automatic, {.size = {14, 14}, .queens = 7}) == 5613017128);
  CHECK(solutions_by(CountMethod::automatic, {.size = {15, 15}, .piece = Piece::amazon}) == 32516);
}

TEST_CASE("the semi-queens' split agrees with backtracking, with any memory", "[arithmetic]") {
  std::mt19937 random(22);
  int with_solutions = 0;
  for (int round = 0; round < 60;) {
    CountProblem problem = random_puzzle(random, 10);
    if (problem.piece != Piece::semi_queen || problem.torus || !problem.size.is_square()) continue;
    problem.queens = std::max<int>(problem.size.rows, std::ssize(problem.where.place));
    if (problem.queens != problem.size.rows) continue;
    INFO(puzzle_of(problem).fingerprint());
    const auto search = semi::make_search(puzzle_of(problem));
    search->prepare(++round % 3 * 5000, 1);
    const Count expected = solutions_by(CountMethod::backtrack, problem);
    with_solutions += expected > 0 ? 1 : 0;
    REQUIRE(audited_total(*search, all_parts(*search)) == expected);
  }
  CHECK(with_solutions > 30);
  CHECK(solutions_by(CountMethod::split, {.size = {14, 14}, .piece = Piece::semi_queen}) == 367854835);
  CHECK_THROWS_AS(solutions_by(CountMethod::split, {.size = {21, 21}, .piece = Piece::semi_queen}), InputError);
}

TEST_CASE("the torus method counts each class once", "[arithmetic]") {
  for (const int side : {5, 7, 11, 13}) {
    INFO(side);
    const auto search = torus::make_search(side, {side == 11 ? 1 : 0});
    CHECK(audited_total(*search, all_parts(*search)) ==
          solutions_by(CountMethod::backtrack, {.size = {side, side}, .torus = true}));
  }
  CHECK(solutions_by(CountMethod::torus, {.size = {19, 19}, .torus = true}) == 820496);
  CHECK_THROWS_AS(solutions_by(CountMethod::torus, {.size = {9, 9}, .torus = true}), InputError);
  CHECK_THROWS_AS(solutions_by(CountMethod::torus, {.size = {7, 7}, .queens = 6, .torus = true}), InputError);

  CHECK(count({.size = {7, 7}, .torus = true, .method = CountMethod::torus, .by_square = true}).by_square[2][5] == 4);

  // This board is deep enough for the search to report only the ends of its paths.
  const auto deep = torus::make_search(19, {});
  std::vector<Part> parts = all_parts(*deep);
  parts.resize(deep->parts(0));
  CHECK(audited_total(*deep, parts) > 0);
}

TEST_CASE("the torus method finds the published count where its paths are cut short", "[slow]") {
  CHECK(solutions_by(CountMethod::automatic, {.size = {23, 23}, .torus = true}) == 128850048);
}

// Journals rely on these, so they are never made again.
TEST_CASE("the parts of the special counts keep their subtotals and costs") {
  const auto digest_of = [](const CountProblem& problem, const char* engine, const char* division) {
    const auto search = make_search(checked(problem), {.engine = engine, .division = division});
    u64 digest = 0;
    for (const auto& [part, weight] : run_parts(*search->cpu_worker(), all_parts(*search)))
      digest = digest * 1'000'003 + static_cast<u64>(weight) + 7 * search->cost(part.unit);
    return digest;
  };
  const CountProblem four{.size = {9, 9}, .queens = 4, .piece = Piece::amazon};
  CHECK(digest_of({.size = {17, 17}, .torus = true}, "torus", R"({"part_rows":1})") == 0x1f57da85c74095f5);
  CHECK(digest_of({.size = {9, 9}, .piece = Piece::semi_queen}, "split", "{}") == 0x60b921040a93b0e9);
  CHECK(digest_of(four, "backtrack",
                  R"({"grain":"9","layout_length":["0","100","0","0","0"],"nodes":"28000","opening":"top queen",)"
                  R"("parts":3,"stride":5,"units":13})") == 0xd3cf2f2f658badef);
  CHECK(digest_of(four, "backtrack",
                  R"({"grain":"9","layout_length":["100","0","0","0","0"],"nodes":"12600","opening":"none",)"
                  R"("parts":3,"stride":5,"units":13})") == 0x641d8b6e0605145f);
}

TEST_CASE("rook numbers, the series and the sweep agree with the plain counter", "[arithmetic]") {
  std::mt19937 random(23);
  int by_lines = 0;
  int by_sweep = 0;
  for (int round = 0; round < 300; ++round) {
    CountProblem problem = random_problem(random, 8);
    problem.piece = round % 2 == 0   ? all_pieces()[random() % all_pieces().size()]
                    : round % 4 == 1 ? Piece::rook
                                     : Piece::bishop;
    problem.queens = std::min(*problem.queens, 5);
    problem.where.place.clear();
    if (round % 3 == 0) problem.where.wall = std::exchange(problem.where.forbid, {});
    INFO(count_job({&problem, 1}).description);
    const cliques::Graph graph(problem, Symmetry::identity);
    const Count expected = cliques::Counter(graph, 1 << 20).count(graph.start, graph.to_place, NeverCancelled());
    REQUIRE(count_by_series(graph, graph.start, graph.to_place, NeverCancelled()) == expected);
    const auto swept = count_by_sweep(graph, problem.size, graph.start, graph.to_place, 1 << 22, NeverCancelled());
    REQUIRE(swept.value_or(expected) == expected);
    by_sweep += swept ? 1 : 0;
    const std::optional<Count> found = count_by_lines(graph, graph.start, graph.to_place);
    REQUIRE(found.value_or(expected) == expected);
    // So few states send it through the closed squares.
    REQUIRE(count_by_lines(graph, graph.start, graph.to_place, 2).value_or(expected) == expected);
    by_lines += found ? 1 : 0;
  }
  CHECK(by_lines > 130);
  CHECK(by_sweep > 200);
  // OEIS A018807, and a board that is quick only along its longer side.
  CHECK(solutions_by(CountMethod::automatic, {.size = {12, 12}, .queens = 36, .piece = Piece::king}) == 5109144543);
  CHECK(solutions_by(CountMethod::automatic, {.size = {4, 32}, .queens = 20, .piece = Piece::knight}) ==
        solutions_by(CountMethod::automatic, {.size = {32, 4}, .queens = 20, .piece = Piece::knight}));
}

TEST_CASE("rooks and bishops are counted on the largest boards") {
  const Size size{32, 32};
  const auto counted = [&](Piece piece, int number, const char* forbidden) {
    const Where where{.forbid = *forbidden == 0 ? std::vector<Square>() : parse_squares(forbidden, size)};
    return solutions_by(CountMethod::automatic, {.size = size, .queens = number, .where = where, .piece = piece});
  };
  Count orders = 1;
  Count derangements = 1;
  for (int n = 1; n <= 32; ++n) {
    orders *= n;
    derangements = n % 2 == 0 ? derangements * n + 1 : derangements * n - 1;
  }
  CHECK(counted(Piece::rook, 32, "") == orders);
  CHECK(counted(Piece::rook, 32, "diagonal") == derangements);
  CHECK(counted(Piece::rook, 2, "diagonal") == 992 * (992 - 61) / 2);
  CHECK(counted(Piece::bishop, 62, "") == Count{1} << 32);
  // 27 rooks have 4.4e38 placements.
  CHECK_THROWS_AS(counted(Piece::rook, 27, ""), InputError);
  CHECK_THROWS_AS(counted(Piece::rook, 27, "a1"), InputError);
}

}  // namespace queens::test
