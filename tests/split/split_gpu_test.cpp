#include "tests/split/support.hpp"

#include "kernels/device.hpp"

using namespace queens;
using namespace queens::split;
using namespace queens::split::test;

namespace {

// A smaller shared memory than the card has makes the join take its narrower launches.
std::unique_ptr<Worker> gpu_worker(Bench& bench, std::optional<Counting> counting = {}, u64 shared_memory = ~u64{0}) {
  Gpu gpu = find_gpus().usable.at(0);
  gpu::bind_thread(gpu.index);
  gpu.shared_memory = std::min(gpu.shared_memory, shared_memory);
  return make_gpu_worker(bench.store, bench.cards, gpu, {counting});
}

}  // namespace

TEST_CASE("the split's kernels count small boards whole", "[gpu]") {
  std::mt19937 random(3);
  std::vector<Problem> problems{whole_board(10, 1), random_board(7, random), random_board(8, random)};
  for (int size = 1; size <= 10; ++size) problems.push_back(whole_board(size));
  for (const Problem& problem : problems) {
    CAPTURE(problem.size, problem.variant);
    Bench bench(problem);
    CHECK(bench.total(gpu_worker(bench)) == by_backtracking(problem));
  }
}

TEST_CASE("the split's kernels match the CPU on parts with many groups", "[gpu]") {
  std::mt19937 random(4);
  Bench bench(whole_board(15));
  const std::vector<Part> parts{bench.random_part(4, random), bench.random_part(5, random)};
  const Subtotals expected = bench.run(make_cpu_worker(bench.store), parts);
  CHECK(bench.run(gpu_worker(bench, Counting::by_planes), parts) == expected);
  CHECK(bench.run(gpu_worker(bench, Counting::by_hit), parts) == expected);
  CHECK(bench.run(gpu_worker(bench, {}, 48 << 10), parts) == expected);
}

TEST_CASE("the split's kernels match the CPU on sampled parts of large boards", "[gpu]") {
  const auto [size, variant, layer] =
      GENERATE(table<int, int, int>({{24, 0, 6}, {27, 0, 7}, {27, 0, 9}, {28, 0, 7}, {28, 1, 6}}));
  CAPTURE(size, variant, layer);
  std::mt19937 random(size + layer);
  Bench bench(whole_board(size, variant), smallest_parts);
  Subtotals expected;
  std::vector<Part> parts;
  while (expected.empty() || expected.begin()->second == 0) {
    parts = {bench.random_part(layer, random)};
    expected = bench.run(make_cpu_worker(bench.store), parts);
  }
  // Each way on its usual ground, and counting by hit where a bit's count passes seven.
  CHECK(bench.run(gpu_worker(bench), parts) == expected);
  if (size == 24) CHECK(bench.run(gpu_worker(bench, Counting::by_hit), parts) == expected);
}
