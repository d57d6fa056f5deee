#include "host/engines/squares/work.hpp"
#include "kernels/device.hpp"
#include "tests/dominate/problems.hpp"
#include "tests/support/catch.hpp"

namespace queens::test {
namespace {

TEST_CASE("the squares kernels agree with the CPU on random problems", "[gpu][arithmetic]") {
  RandomProblems problems(3);
  for (int round = 0; round < 80; ++round) {
    const DominateProblem problem = problems.next(round % 10 == 0 ? 200'000 : 10'000);
    INFO(describe(DominateRequest{{problem}}));
    REQUIRE(answer_of(by_method(problem, DominateMethod::squares, Backend::gpu)) ==
            answer_of(by_method(problem, DominateMethod::squares)));
  }
}

TEST_CASE("the squares kernels give each part's tally, however narrow the launches", "[gpu]") {
  const auto [side, letters, bound] = GENERATE(table<int, std::string, int>({{8, "QQQQB", 0},
                                                                             {8, "NNNNNNNNNNNN", 0},
                                                                             {12, "QQQQ", 26},
                                                                             {32, "QQQ", 684},
                                                                             {32, "QRBKN", 850},
                                                                             {5, "QQQQQQQQ", 0}}));
  INFO(side << " " << letters);
  DominateProblem problem{.size = {side, side}, .pieces = pieces(letters)};
  if (letters == "QRBKN") problem.where.only = {{0, 0}, {0, 31}, {31, 31}, {15, 15}, {16, 20}, {30, 2}, {9, 9}};

  const squares::Work work(checked(problem), {Goal::Kind::all, bound, 2}, squares_division(problem, bound));
  std::vector<Part> parts;
  Collector expected(bound);
  squares::PartFinder finder(work);
  for (u64 unit = 0; unit < work.tree.units().size(); ++unit) {
    for (u32 index = 0; index < std::max<size_t>(1, work.tree.units()[unit].parts.size()); ++index) {
      parts.push_back({unit, index});
      const squares::Branch& branch = finder.find(parts.back());
      squares::Recorder recorder(work.recording, work.tree.anchor(branch), bound);
      finder.explorer().search(branch.node, recorder, expected);
      expected.deliver(parts.back(), recorder.take_tally());
    }
  }
  REQUIRE(std::ranges::any_of(expected.tallies, [](const auto& entry) { return !entry.second.by_score.empty(); }));
  gpu::bind_thread(find_gpus().usable.at(0).index);
  Collector found(bound);
  squares::make_gpu_worker(work, 200)->run(parts, found);
  CHECK(found.tallies == expected.tallies);
}

}  // namespace
}  // namespace queens::test
