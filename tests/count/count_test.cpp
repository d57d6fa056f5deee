#include "queens/count.hpp"

#include "host/engines/backtrack/backtrack.hpp"
#include "host/model/job.hpp"
#include "host/model/published_counts.hpp"
#include "host/reference/count.hpp"
#include "queens/errors.hpp"
#include "tests/count/problems.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using namespace queens::test;

namespace {

const RunOptions one_thread{.backend = Backend::cpu, .threads = 1};

CountResult count_by(CountMethod method, CountProblem problem) {
  problem.method = method;
  return count(problem, one_thread);
}

Count whole(Search& search) { return total(run_parts(*search.cpu_worker(), all_parts(search))); }

}  // namespace

TEST_CASE("every method counts the solutions and classes of small boards") {
  const std::vector<Count> solutions = {1, 0, 0, 2, 10, 4, 40, 92, 352};
  const std::vector<Count> classes = {1, 0, 0, 1, 2, 1, 6, 12, 46};
  for (const CountMethod method : {CountMethod::automatic, CountMethod::backtrack, CountMethod::reference}) {
    for (int n = 1; n <= 9; ++n) {
      INFO(name_of(method) << " " << n);
      const CountResult result = count_by(method, {.size = {n, n}, .unique = true});
      CHECK(*result.solutions == solutions[n - 1]);
      CHECK(*result.classes == classes[n - 1]);
    }
  }
}

TEST_CASE("any mixture of rules agrees with the reference", "[arithmetic]") {
  std::mt19937 random(1);
  int with_solutions = 0;
  for (int round = 0; round < 250; ++round) {
    CountProblem problem = random_problem(random, 7);
    problem.unique = true;
    INFO(puzzle_of(problem).fingerprint());
    const CountResult expected = count_by(CountMethod::reference, problem);
    with_solutions += *expected.solutions > 0 ? 1 : 0;
    for (const CountMethod method : {CountMethod::automatic, CountMethod::backtrack}) {
      const CountResult result = count_by(method, problem);
      REQUIRE(*result.solutions == *expected.solutions);
      REQUIRE(*result.classes == *expected.classes);
    }
  }
  CHECK(with_solutions > 125);
}

TEST_CASE("tiny parts add up to the whole, and each passes its audit") {
  std::mt19937 random(2);
  for (int round = 0; round < 150; ++round) {
    const Puzzle puzzle = puzzle_of(random_problem(random, 7));
    const backtrack::Tuning limits{.most_nodes = 20 + random() % 2000, .most_units = 1 + random() % 30};
    for (const Symmetry symmetry : members(puzzle.group)) {
      INFO(puzzle.fingerprint() << ", symmetry " << static_cast<int>(symmetry));
      Count expected = 0;
      reference::for_each_solution(puzzle, [&](const Placement& solution) {
        expected += image(solution, symmetry, puzzle.size) == solution ? 1 : 0;
      });
      const auto search = symmetry == Symmetry::identity
                              ? backtracking(puzzle, limits)
                              : backtracking_kept_by(puzzle, symmetry, {4, limits.most_units});
      const auto weights = run_parts(*search->cpu_worker(), all_parts(*search));
      REQUIRE(total(weights) == expected * search->outline().denominator);
      REQUIRE((run_parts(*search->audit_worker(), all_parts(*search)) == weights));
    }
  }
}

TEST_CASE("every SIMD target counts flat boards, tori and the widest rows") {
  const Puzzle wide({4, 32}, {}, false, {});
  Count wide_solutions = 0;
  reference::for_each_solution(wide, [&](const Placement&) { ++wide_solutions; });
  on_each_simd_target([&] {
    CHECK(whole(*backtracking({{13, 13}, {}, false, {}})) == 73712);
    CHECK(whole(*backtracking({{13, 13}, {}, true, {}})) == 4524 * 13);
    CHECK(whole(*backtracking({{10, 10}, 7, false, {}})) == 2119176);
    CHECK(whole(*backtracking(wide)) == wide_solutions);
  });
}

TEST_CASE("sampled parts of large boards pass their audit", "[arithmetic]") {
  const backtrack::Tuning limits{.most_nodes = 20000, .most_units = u64{1} << 60};
  for (const Puzzle& puzzle : {Puzzle({24, 24}, {}, false, {}), Puzzle({32, 32}, {}, false, {}),
                               Puzzle({32, 32}, 14, true, {}), Puzzle({32, 9}, 8, false, {})}) {
    INFO(puzzle.label());
    for (const auto& search :
         {backtracking(puzzle, limits), backtracking_kept_by(puzzle, Symmetry::half_turn, limits)}) {
      const std::vector<Part> parts = sampled_parts(*search, puzzle.is_full() ? 40 : 4);
      const auto weights = run_parts(*search->cpu_worker(), parts);
      CHECK(total(weights) > 0);
      CHECK((run_parts(*search->audit_worker(), parts) == weights));
    }
  }
}

TEST_CASE("the symmetric counts are the published ones") {
  for (int n = 1; n <= 21; ++n) {
    const Puzzle puzzle({n, n}, {}, false, {});
    CHECK(whole(*backtracking_kept_by(puzzle, Symmetry::quarter_turn)) ==
          published(puzzle, Quantity::kept_by_quarter_turn)->value);
    if (n > 18) continue;
    CHECK(whole(*backtracking_kept_by(puzzle, Symmetry::half_turn)) ==
          published(puzzle, Quantity::kept_by_half_turn)->value);
  }
}

TEST_CASE("a run of units holds its share of the solutions") {
  const auto search = backtracking({{14, 14}, {}, false, {}}, {.most_nodes = 4000});
  std::array<double, 8> shares{};
  const u64 units = search->outline().units;
  for (const auto& [part, weight] : run_parts(*search->cpu_worker(), all_parts(*search))) {
    shares[part.unit * shares.size() / units] += static_cast<double>(weight) / 365596;
  }
  for (const double share : shares) CHECK(std::abs(share * shares.size() - 1) < 0.1);
}

TEST_CASE("a total that contradicts a published value is refused") {
  const Puzzle plain({24, 24}, {}, false, {});
  CHECK_NOTHROW(check_published(plain, Quantity::solutions, 227514171973736));
  CHECK_THROWS_AS(check_published(plain, Quantity::solutions, 227514171973736 - (Count{182} << 32)), Mismatch);
  CHECK_THROWS_AS(check_published({{8, 8}, {}, false, {}}, Quantity::classes, 11), Mismatch);
  CHECK_THROWS_AS(check_published({{8, 8}, 5, false, {}}, Quantity::solutions, 1), Mismatch);
  CHECK_THROWS_AS(check_published({{7, 7}, {}, true, {}}, Quantity::solutions, 40), Mismatch);
  CHECK_FALSE(published({{8, 8}, {}, false, {.forbid = {{0, 0}}}}, Quantity::solutions));
  CHECK_NOTHROW(check_published({{28, 28}, {}, false, {}}, Quantity::solutions, 2564269152506723832));
  CHECK_THROWS_AS(check_published({{28, 28}, {}, false, {}}, Quantity::solutions, 2564269152506723840), Mismatch);
}

TEST_CASE("Q(29) is compared with its one reported count, and never refused") {
  const Puzzle plain{{29, 29}, {}, false, {}};
  const Count reported = (Count{1} << 64) + 10452175870118606712U;
  REQUIRE(to_string(reported) == "28898919943828158328");
  CHECK_NOTHROW(check_published(plain, Quantity::solutions, reported + 8));
  CHECK_THAT(remark_on_solutions(plain, reported), Catch::Matchers::StartsWith("this agrees"));
  CHECK_THAT(remark_on_solutions(plain, reported + 8),
             Catch::Matchers::Contains("differs") && Catch::Matchers::Contains("28898919943828158328"));
  CHECK(remark_on_solutions({{29, 29}, 3, false, {}}, reported).empty());
  CHECK(remark_on_solutions({{28, 28}, {}, false, {}}, reported).empty());
}

TEST_CASE("a job's description poses the same problem again") {
  std::mt19937 random(3);
  for (int round = 0; round < 50; ++round) {
    const CountProblem problem = random_problem(random, 12);
    const Job job = count_job({&problem, 1});
    const std::vector<CountProblem> again = count_problems(job);
    REQUIRE(puzzle_of(again.at(0)).fingerprint() == puzzle_of(problem).fingerprint());
    REQUIRE(count_job(again).description == job.description);
  }
  CHECK_THROWS_AS(count_problems({"count", "[{}]"}), InputError);
}
