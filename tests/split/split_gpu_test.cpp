#include "tests/split/support.hpp"

#include "host/engines/split/residents.hpp"
#include "kernels/device.hpp"
#include "kernels/tuning.hpp"

using namespace queens;
using namespace queens::split;
using namespace queens::split::test;

namespace {

Gpu first_gpu() {
  const Gpu gpu = find_gpus().usable.at(0);
  gpu::bind_thread(gpu.index);
  return gpu;
}

std::unique_ptr<Worker> gpu_worker(Bench& bench, std::optional<Counting> counting = {}, const Gpu& gpu = first_gpu()) {
  return make_gpu_worker(bench.store, bench.cards, gpu, {counting});
}

// Makes every join use tables, or none.
struct ForcedTables {
  explicit ForcedTables(bool wanted) {
    for (const char* const name : {"SPLIT_TABLES_FROM", "SPLIT_HIT_TABLES_FROM"})
      gpu::thread_settings[name] = {wanted ? 0 : 1 << 30};
  }
  ~ForcedTables() { gpu::thread_settings.clear(); }
};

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

TEST_CASE("the split's kernels match the CPU on batches with many groups", "[gpu]") {
  const int size = GENERATE(15, 16);
  std::mt19937 random(4);
  Bench bench(whole_board(size));
  const std::vector<Part> parts = bench.batch_of(bench.random_part(4, random));
  const Subtotals expected = bench.run(make_cpu_worker(bench.store), parts);
  for (const bool tables : {false, true}) {
    CAPTURE(size, tables);
    const ForcedTables forced(tables);
    CHECK(bench.run(gpu_worker(bench, Counting::by_planes), parts) == expected);
    CHECK(bench.run(gpu_worker(bench, Counting::by_hit), parts) == expected);
  }
}

// A layer's heavier quarters have half the side less its number of queens, so these have from 5 to 10. Their groups are
// long enough to take whole warps, and to carry out of the counters and out of the bytes.
TEST_CASE("the split's kernels match the CPU on sampled parts of large boards", "[gpu][arithmetic]") {
  const auto [size, variant, layer, counting, tables] = GENERATE(table<int, int, int, Counting, bool>({
      {24, 0, 6, Counting::by_planes, true},
      {24, 0, 6, Counting::by_hit, false},
      {27, 0, 6, Counting::by_planes, false},
      {27, 0, 8, Counting::by_hit, true},
      {28, 0, 7, Counting::by_planes, true},
      {28, 1, 6, Counting::by_planes, true},
      {28, 1, 5, Counting::by_planes, true},
      {28, 1, 4, Counting::by_hit, false},
      {32, 1, 6, Counting::by_hit, true},
  }));
  CAPTURE(size, variant, layer);
  std::mt19937 random(size + layer);
  Bench bench(whole_board(size, variant), {.placements = 1, .ds_per_unit = 1}, u64{8} << 30);
  Subtotals expected;
  std::vector<Part> parts;
  while (expected.empty() || expected.begin()->second == 0) {
    parts = {bench.random_part(layer, random)};
    expected = bench.run(make_cpu_worker(bench.store), parts);
  }
  const ForcedTables forced(tables);
  CHECK(bench.run(gpu_worker(bench, counting), parts) == expected);
}

TEST_CASE("the split's kernels take several slabs, and several rounds of a short list and queue", "[gpu][arithmetic]") {
  std::mt19937 random(2);
  Bench bench(whole_board(22, 1), {.ds_per_unit = 1});
  const std::vector<Part> parts{bench.random_part(4, random)};
  const Subtotals expected = bench.run(make_cpu_worker(bench.store), parts);
  REQUIRE(expected.begin()->second > 0);
  Gpu gpu = first_gpu();
  gpu.shared_memory = 36 << 10;
  gpu.memory = 1 << 20;
  CHECK(bench.run(gpu_worker(bench, Counting::by_planes, gpu), parts) == expected);
}

TEST_CASE("a card with little memory takes a batch in pieces, and is sent the tiles for each", "[gpu][arithmetic]") {
  Bench bench(whole_board(16));
  const std::vector<Part> parts = bench.batch_of({bench.numbering.units() * 3 / 4, 0});
  const Subtotals expected = bench.run(make_cpu_worker(bench.store), parts);
  REQUIRE(std::ranges::any_of(expected, [](const auto& entry) { return entry.second > 0; }));
  const auto residents = bench.cards.get(first_gpu().index, 1 << 20);
  residents->budget.set(0);
  CHECK(bench.run(gpu_worker(bench), parts) == expected);
}
