#include "kernels/device.hpp"
#include "tests/lines/support.hpp"

using namespace queens;
using namespace queens::test;

namespace {

std::unique_ptr<Worker> on_gpu(Search& search) {
  const Gpu device = find_gpus().usable.at(0);
  gpu::bind_thread(device.index);
  return search.gpu_worker(device);
}

}  // namespace

TEST_CASE("the lines kernels agree with the CPU on random problems", "[gpu]") {
  std::mt19937 random(4);
  for (int trial = 0; trial < 16; ++trial) {
    const lines::Problem problem = random_problem(random, 1, 7, 1, 3);
    const auto search = lines_search(problem, random_goal(random, problem, 2));
    CAPTURE(search->outline().label);
    REQUIRE(run_all(*search, *on_gpu(*search)) == run_all(*search, *search->cpu_worker()));
  }
}

TEST_CASE("the lines kernels solve the four-queens puzzle", "[gpu]") {
  const auto search = lines_search({{8, 8}, 4}, {Goal::Kind::all, 2, 0});
  CHECK(run_all(*search, *on_gpu(*search)) == Tally{2, {{2, {64, 64}}}});
}

TEST_CASE("the lines kernels agree with the CPU on the largest narrow and wide boards", "[gpu]") {
  const auto [side, bound] = GENERATE(std::pair(32, 740), std::pair(64, 3600));
  lines::Problem problem{{side, side}, 3};
  problem.where.only = parse_squares("a1,af32,a32,af1,p16:r17", problem.size);
  problem.where.only->push_back({0, side - 1});
  const auto search = lines_search(problem, {Goal::Kind::all, bound, 2});
  const Tally expected = run_all(*search, *search->cpu_worker());
  CHECK(!expected.by_score.empty());
  CHECK(run_all(*search, *on_gpu(*search)) == expected);
}
