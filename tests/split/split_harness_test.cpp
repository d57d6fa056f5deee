// What only the harness can see of the split's kernels.
#include "host/engines/split/split.hpp"
#include "host/run/recompute.hpp"
#include "host/search/part_set.hpp"
#include "tests/harness/runtime.hpp"
#include "tests/split/support.hpp"

namespace queens::split::test {

TEST_CASE("the split's trial launches every kernel, with and without tables") {
  const Problem large = whole_board(12);
  const std::unique_ptr<Search> trial = make_search(large, divide(large))->trial();
  Spans whole{whole_units(0, trial->outline().units)};
  std::vector<Part> parts;
  expand(*trial, whole, SIZE_MAX, parts);
  trial->prepare(1 << 28, 1);
  harness::machine().kernels.clear();
  recompute(*trial->gpu_worker(find_gpus().usable.at(0)), parts, 0, [] { return false; });
  // Three list the probes, five join, and two multiply out.
  CHECK(harness::machine().kernels.size() == 10);
}

TEST_CASE("a card holds no more than its memory, however large the batch", "[slow]") {
  const harness::Machine usual = std::exchange(harness::machine(), {.memory = 24 << 20});
  Bench bench(whole_board(20));
  const std::vector<Part> parts = bench.batch_of({bench.numbering.units() - 1, 0});
  const Subtotals found = bench.run(make_gpu_worker(bench.store, bench.cards, find_gpus().usable.at(0)), parts);
  const std::size_t held = std::exchange(harness::machine(), usual).most_allocated;
  CHECK(found == bench.run(make_cpu_worker(bench.store), parts));
  CHECK(held * workers_per_gpu <= 24 << 20);
}

TEST_CASE("an estimate on a card times a few joins of a large batch, and says what the rest would take") {
  struct Timer : Never {
    bool only_timing() const override { return true; }
    void add_skipped(double seconds) override { skipped += seconds; }
    void deliver(Part /*part*/, Tally /*tally*/) override { ++delivered; }
    double skipped = 0;
    std::size_t delivered = 0;
  } timer;
  // A small board, whose recipe says that it is costly.
  Division division = divide(whole_board(14));
  for (Division::Layer& layer : division.layers) std::ranges::fill(layer.run_costs, u64{1} << 40);
  const auto search = make_search(whole_board(14), division);
  search->prepare(1 << 28, 1);
  const std::vector<Part> parts{{search->outline().units / 2, 0}, {search->outline().units - 1, 0}};
  search->gpu_worker(find_gpus().usable.at(0))->run(parts, timer);
  CHECK(timer.delivered == parts.size());
  CHECK(timer.skipped > 0);
}

}  // namespace queens::split::test
