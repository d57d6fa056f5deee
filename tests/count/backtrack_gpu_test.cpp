#include "host/engines/backtrack/backtrack.hpp"
#include "kernels/device.hpp"
#include "tests/count/problems.hpp"
#include "tests/support/catch.hpp"

using namespace queens;
using namespace queens::test;

namespace {

// Runs the parts on the first GPU, and checks each against the plain audit code.
Count checked_total(Search& search, const std::vector<Part>& parts, std::optional<int> multiprocessors = {}) {
  Gpu gpu = find_gpus().usable.at(0);
  gpu::bind_thread(gpu.index);
  gpu.multiprocessors = multiprocessors.value_or(gpu.multiprocessors);
  const auto weights = run_parts(*search.gpu_worker(gpu), parts);
  REQUIRE(weights.size() == parts.size());
  REQUIRE((weights == run_parts(*search.audit_worker(), parts)));
  return total(weights);
}

}  // namespace

TEST_CASE("the backtracking kernel counts small boards whole", "[gpu]") {
  const std::vector<Count> solutions = {1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680};
  for (int n = 1; n <= 11; ++n) {
    const CountResult result = count({.size = {n, n}, .method = CountMethod::backtrack}, {.backend = Backend::gpu});
    CHECK(*result.solutions == solutions[n - 1]);
    CHECK(result.report.backend == "gpu");
  }
}

TEST_CASE("the backtracking kernel follows any mixture of rules", "[gpu]") {
  std::mt19937 random(4);
  Count found = 0;
  for (int round = 0; round < 60; ++round) {
    const Puzzle puzzle = puzzle_of(random_puzzle(random, 8));
    INFO(puzzle.fingerprint());
    const auto search = backtracking(puzzle, {.most_nodes = 5000, .opening = backtrack::Opening{round % 3}});
    found += checked_total(*search, all_parts(*search));
  }
  CHECK(found > 0);
}

TEST_CASE("a part may span many launches", "[gpu]") {
  // With no multiprocessors to fill, the first launch has a single task.
  const auto search = backtracking({{9, 9}, {}, false, {}}, {.most_nodes = 20000});
  CHECK(checked_total(*search, all_parts(*search), 0) == 352);
}

TEST_CASE("the backtracking kernel is right on sampled parts of large boards", "[gpu]") {
  for (const Puzzle& puzzle :
       {Puzzle({24, 24}, {}, false, {}), Puzzle({27, 27}, {}, false, {}), Puzzle({28, 28}, {}, false, {}),
        Puzzle({32, 32}, 24, true, {}), Puzzle({7, 32}, {}, false, {}), Puzzle({9, 32}, {}, false, {}, Piece::amazon),
        Puzzle({31, 31}, {}, true, {}, Piece::semi_queen)}) {
    INFO(puzzle.label());
    const auto search = backtracking(puzzle, {.most_nodes = 10000, .most_units = u64{1} << 60});
    CHECK(checked_total(*search, sampled_parts(*search, puzzle.is_full() ? 8 : 3)) > 0);
  }
}

TEST_CASE("a count with no kernels runs on the CPU, and says so once", "[gpu]") {
  std::vector<std::string> notes;
  RunOptions options{.backend = Backend::gpu};
  options.on_note = [&](const std::string& note) { notes.push_back(note); };
  const CountResult result = count({.size = {8, 8}, .unique = true, .piece = Piece::king}, options);
  CHECK(*result.solutions == 119138166);
  CHECK(result.report.backend == "cpu");
  CHECK(notes == std::vector<std::string>{"8x8, 8 kings: this search has no GPU kernels, so it runs on the CPU"});
}
