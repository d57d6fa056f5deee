#include "tests/split/support.hpp"

#include "queens/errors.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using namespace queens::split;
using namespace queens::split::test;

TEST_CASE("the split agrees with backtracking, in both variants and both ways of counting", "[arithmetic]") {
  for (int size = 1; size <= 12; ++size) {
    const Count expected = by_backtracking(whole_board(size));
    queens::test::on_each_simd_target([&] {
      for (const int variant : {0, 1}) {
        for (const Counting counting : {Counting::by_planes, Counting::by_hit}) {
          CAPTURE(size, variant, counting);
          Bench bench(whole_board(size, variant));
          CHECK(bench.total(make_cpu_worker(bench.store, counting)) == expected);
        }
      }
    });
    Bench bench(whole_board(size), never_turning);
    CHECK(bench.total(make_cpu_worker(bench.store)) == expected);
  }
}

TEST_CASE("the split counts completions of random boards") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Problem problem = random_board(1 + trial % 11, random);
    CAPTURE(trial);
    Bench bench(problem);
    CHECK(bench.total(make_cpu_worker(bench.store)) == by_backtracking(problem));
  }
}

TEST_CASE("every part of a finely cut board matches its audit") {
  std::mt19937 random(2);
  const int least_odd_turns = GENERATE(0, max_side);
  for (const Problem& problem :
       {whole_board(11), whole_board(11, 1), whole_board(12), whole_board(12, 1), random_board(9, random)}) {
    Bench bench(problem, {.placements = 10, .least_odd_turns = least_odd_turns});
    const std::vector<Part> parts = bench.all_parts();
    REQUIRE(parts.size() > bench.numbering.units());
    CHECK(bench.run(make_cpu_worker(bench.store), parts) == bench.run(make_audit_worker(bench.numbering), parts));
    CHECK(bench.total(make_cpu_worker(bench.store)) == by_backtracking(problem));
  }
}

// The first board where such rows hold a solution.
TEST_CASE("two shapes meet twice where each colour's rows are adjacent") {
  Bench bench(whole_board(18));
  std::vector<Part> parts = bench.all_parts();
  std::erase_if(parts, [&](Part part) {
    const auto [layer, run, index] = bench.numbering.locate(part.unit);
    return run.a != 0b1111 || layer.ds(run, index)[0] != 0b1111;
  });
  REQUIRE(parts.size() == 1);
  CHECK(bench.run(make_cpu_worker(bench.store), parts) == bench.run(make_audit_worker(bench.numbering), parts));
}

TEST_CASE("sampled parts of large boards match their audits", "[arithmetic]") {
  // Board, variant and |A|: between them, quarters of 5 to 9 queens on every plan.
  const auto [size, variant, layer] =
      GENERATE(table<int, int, int>({{24, 0, 5}, {24, 1, 6}, {27, 0, 6}, {27, 0, 8}, {27, 1, 7}, {28, 1, 6}}));
  CAPTURE(size, variant, layer);
  std::mt19937 random(size + layer);
  Bench bench(whole_board(size, variant), smallest_parts);
  Subtotals expected;
  std::vector<Part> parts;
  while (expected.empty() || expected.begin()->second == 0) {
    parts = {bench.random_part(layer, random)};
    expected = bench.run(make_cpu_worker(bench.store), parts);
  }
  CHECK(bench.run(make_audit_worker(bench.numbering), parts) == expected);
  // In its batch, the part meets stacks.
  const Subtotals together = bench.run(make_cpu_worker(bench.store), bench.batch_of(parts[0]));
  CHECK(together.at(parts[0]) == expected.at(parts[0]));
}

TEST_CASE("an estimate times a few joins of a large batch, and says what the rest would take") {
  struct Timer : Never {
    bool only_timing() const override { return true; }
    void add_skipped(double seconds) override { skipped += seconds; }
    void count_work(u64 steps) const override { probes += steps; }
    double skipped = 0;
    mutable u64 probes = 0;
  } timer;
  Bench bench(whole_board(22));
  const std::vector<Part> parts = bench.batch_of({bench.numbering.units() - 1, 0});
  make_cpu_worker(bench.store)->run(parts, timer);
  CHECK(timer.skipped > 0);
  CHECK(timer.probes > 0);
}

TEST_CASE("a cancelled worker delivers nothing unfinished, and then goes on as if fresh") {
  struct Countdown : Never {
    bool cancelled() const override { return --polls_left < 0; }
    void deliver(Part part, Tally tally) override { delivered[part] = tally.weight(); }
    mutable int polls_left = 0;
    Subtotals delivered;
  };
  Bench bench(whole_board(14));
  const std::vector<Part> parts = bench.batch_of({bench.numbering.units() - 1, 0});
  const Subtotals expected = bench.run(make_audit_worker(bench.numbering), parts);
  const auto worker = make_cpu_worker(bench.store);
  int stops = 0;
  for (Countdown control; control.delivered.size() < parts.size(); ++stops) {
    control.polls_left = 3 * stops;
    worker->run(parts, control);
    for (const auto& [part, subtotal] : control.delivered) CHECK(subtotal == expected.at(part));
  }
  CHECK(stops > 10);
}

TEST_CASE("every way of stacking and cutting a batch fills the same planes") {
  // The budget alone decides among these, so a board that fits a test must be given them.
  const int size = GENERATE(11, 12, 14);
  Bench bench(whole_board(size));
  const Subtotals expected = bench.run(make_audit_worker(bench.numbering), bench.all_parts());
  for (const Stacking stacking : {Stacking{1}, Stacking{2}, Stacking{3, true}, Stacking{16}}) {
    for (const JoinOrder order : {JoinOrder::by_turn, JoinOrder::by_stack}) {
      CAPTURE(size, stacking.height, stacking.repeats, order);
      bench.store.adjust_plans([&](MemoryPlan& plan) {
        plan.stackings = {stacking, stacking};
        plan.order = order;
        plan.pieces = stacking.height % 4 + 1;
        plan.probes_last = stacking.repeats;
        if (order == JoinOrder::by_stack) plan.run_budget = 1;
      });
      CHECK(bench.run(make_cpu_worker(bench.store), bench.all_parts()) == expected);
    }
  }
}

TEST_CASE("a large host stacks every turn, and a small card lowers the stacks") {
  const Numbering numbering(whole_board(28), divide(whole_board(28)));
  for (const Layer& layer : numbering.layers()) {
    const int heavy = layer.scheme().heavier_colour();
    CAPTURE(layer.scheme().queens(heavy));
    const MemoryPlan plan(layer, u64{256} << 30, 8);
    CHECK(plan.stackings_within(layer, u64{4} << 30)[heavy].height == 14);
    // A list of 16 queens or more has millions of placements, and each takes over 8 bytes of a tile.
    if (layer.scheme().queens(heavy) >= 16) CHECK(plan.stackings_within(layer, 400 << 20)[heavy].height <= 7);
  }
}

TEST_CASE("a modest host lowers the stacks before it plans tiles again for each batch") {
  for (const auto [size, gigabytes, threads] : {std::array{28, 12, 8}, std::array{30, 48, 16}}) {
    const Numbering numbering(whole_board(size), divide(whole_board(size)));
    for (const Layer& layer : numbering.layers()) {
      const int queens = layer.scheme().queens(layer.scheme().heavier_colour());
      if (queens > 20) continue;
      CAPTURE(size, queens);
      const MemoryPlan plan(layer, static_cast<u64>(gigabytes) << 30, threads);
      CHECK(plan.order == JoinOrder::by_turn);
      CHECK(plan.workers == threads);
    }
  }
}

TEST_CASE("the least memory gives the same count, and less is refused") {
  Bench bench(whole_board(14), {}, 5 << 20);
  CHECK(bench.total(make_cpu_worker(bench.store)) == 365596);
  CHECK_THROWS_AS(Bench(whole_board(28), {}, 16 << 20), InputError);
}

TEST_CASE("no quarter has more queens than its lists can hold") {
  for (int size = 1; size <= max_side; ++size) {
    Problem problem = whole_board(size);
    problem.allowed.erase({0, 0});
    for (const int a : Scheme::sizes(problem)) {
      CHECK(std::max(a, lines_of_parity(size, 0) - a) <= max_quarter_queens);
    }
  }
}
