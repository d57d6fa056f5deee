#include "tests/split/support.hpp"

#include "host/engines/split/join.hpp"
#include "host/engines/split/placements.hpp"
#include "host/engines/split/reduce.hpp"
#include "queens/errors.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using namespace queens::split;
using namespace queens::split::test;

namespace {

struct Never : Control {
  bool cancelled() const override { return false; }
  int bound() const override { return 0; }
  void deliver(Part /*part*/, Tally /*tally*/) override {}
};

}  // namespace

TEST_CASE("the split agrees with backtracking, in both variants and both ways of counting", "[arithmetic]") {
  for (int size = 1; size <= 12; ++size) {
    const Count expected = by_backtracking(whole_board(size));
    queens::test::on_each_simd_target([&] {
      for (const int variant : {0, 1}) {
        for (const Counting counting : {Counting::by_lane, Counting::by_hit}) {
          CAPTURE(size, variant, counting);
          Bench bench(whole_board(size, variant));
          CHECK(bench.total(make_cpu_worker(bench.cache, counting)) == expected);
        }
      }
    });
  }
}

TEST_CASE("the split counts completions of random boards") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Problem problem = random_board(1 + trial % 11, random);
    CAPTURE(trial);
    Bench bench(problem);
    CHECK(bench.total(make_cpu_worker(bench.cache)) == by_backtracking(problem));
  }
}

TEST_CASE("every part of a finely cut board matches its audit") {
  std::mt19937 random(2);
  for (const Problem& problem :
       {whole_board(11), whole_board(11, 1), whole_board(12), whole_board(12, 1), random_board(9, random)}) {
    Bench bench(problem, {.placements = 10});
    const std::vector<Part> parts = bench.all_parts();
    REQUIRE(parts.size() > bench.numbering.units());
    CHECK(bench.run(make_cpu_worker(bench.cache), parts) == bench.run(make_audit_worker(bench.numbering), parts));
    CHECK(bench.total(make_cpu_worker(bench.cache)) == by_backtracking(problem));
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
  CHECK(bench.run(make_cpu_worker(bench.cache), parts) == bench.run(make_audit_worker(bench.numbering), parts));
}

TEST_CASE("sampled parts of large boards match their audits", "[arithmetic]") {
  // Board, variant and |A|: between them, quarters of 5 to 9 queens on every plan.
  const auto [size, variant, layer] =
      GENERATE(table<int, int, int>({{24, 0, 5}, {24, 1, 6}, {27, 0, 7}, {27, 0, 9}, {28, 1, 6}}));
  CAPTURE(size, variant, layer);
  std::mt19937 random(size + layer);
  Bench bench(whole_board(size, variant), smallest_parts);
  Subtotals expected;
  std::vector<Part> parts;
  while (expected.empty() || expected.begin()->second == 0) {
    parts = {bench.random_part(layer, random)};
    expected = bench.run(make_cpu_worker(bench.cache), parts);
  }
  CHECK(bench.run(make_audit_worker(bench.numbering), parts) == expected);
  queens::test::on_each_simd_target([&] {
    CHECK(bench.run(make_cpu_worker(bench.cache, Counting::by_lane), parts) == expected);
    CHECK(bench.run(make_cpu_worker(bench.cache, Counting::by_hit), parts) == expected);
  });
}

TEST_CASE("a lane that passes 255 is still counted exactly") {
  // Far enough apart, two quarters share no diagonal, and every pair fits.
  Family family{16, 6, {0b111111}, std::vector<u16>(1 << 16)};
  family.allowed.fill(0xffff);
  const ListKey key{&family, 0b1001001001001001, 0, 1};
  const u64 length = PlacementLister(key).list(0).size();
  REQUIRE(8 * length > 255);
  Join join({key.rows, key.rows}, {key, key});
  join.offset = {31, 31};
  const Tiles tiles(key, {{16}, Counting::by_lane, 6, 1, 100});
  const Probes probes(key, Counting::by_lane);
  const Never never;
  queens::test::on_each_simd_target([&] {
    JoinScratch scratch;
    Plane plane;
    plane.clear(Rectangle::pitch_unit);
    CHECK(run_join({join, tiles, probes, Counting::by_lane, plane.counts().data(), Rectangle::pitch_unit}, scratch,
                   never) == length * length);
    CHECK(plane.counts()[0] == length * length);
  });
}

TEST_CASE("a list that is planned in slices gives the same counts") {
  Family family{8, 4, {}, std::vector<u16>(1 << 8)};
  family.allowed.fill(0xff);
  for (LineSet set = 0; set < 1 << 8; ++set) {
    if (count_bits(set) != 4) continue;
    family.index_of[set] = static_cast<u16>(family.sets.size());
    family.sets.push_back(set);
  }
  const ListKey key{&family, 0b10100101, 0, static_cast<u32>(family.sets.size())};
  const Join join({key.rows, key.rows}, {key, key});
  constexpr u32 pitch = 5 * Rectangle::pitch_unit;
  const Counting counting = GENERATE(Counting::by_lane, Counting::by_hit);
  const auto counts = [&](u64 slice) {
    const Tiles tiles(key, {{8}, counting, 4, key.groups, 1000, slice});
    JoinScratch scratch;
    Plane plane;
    plane.clear(size_t{key.groups} * pitch);
    REQUIRE(run_join({join, tiles, Probes(key, counting), counting, plane.counts().data(), pitch}, scratch, Never()) >
            0);
    return std::pair(std::vector(plane.counts().begin(), plane.counts().end()), tiles.heads.size());
  };
  const auto [whole, few_tiles] = counts(1'000'000);
  const auto [sliced, more_tiles] = counts(100);
  CHECK(more_tiles > few_tiles);
  CHECK(sliced == whole);
}

TEST_CASE("only an estimate thins a large part out, and it says by how much") {
  struct Timer : Never {
    bool only_timing() const override { return true; }
    void stands_for(double given) override { times = given; }
    double times = 1;
  } timer;
  Never run;
  std::mt19937 random(5);
  Bench bench(whole_board(28));
  const u64 unit = bench.random_part(5, random).unit;
  ListCache::User lists(bench.cache);
  lists.move_to(unit, timer);
  const int sampled = count_bits(lists.rows().needed(1));
  lists.move_to(unit, run);
  CHECK(timer.times > 1);
  CHECK(timer.times * sampled == count_bits(lists.rows().needed(1)));
}

TEST_CASE("products pass 64 bits exactly, and a wrapped count is refused") {
  Columns columns{.plane_size = {16, 16}};
  columns.cells[0].assign(1000, {3, 5});
  const auto fill = [](TermBatch& batch, u64 hits) {
    for (int colour = 0; colour < 2; ++colour) {
      batch.next(colour).clear(16);
      batch.next(colour).counts()[3 + 2 * colour] = static_cast<u32>(hits);
      batch.next(colour).hits = hits;
    }
    batch.push({.weights = {7}});
  };
  queens::test::on_each_simd_target([&] {
    TermBatch batch;
    fill(batch, 0xffffffff);
    CHECK(batch.multiply_out(columns) == Count{0xffffffff} * 0xffffffff * 7000);
    CHECK_THROWS_AS(fill(batch, 0x100000005), std::overflow_error);
  });
}

TEST_CASE("the least memory gives the same count, and less is refused") {
  Bench bench(whole_board(14), {}, 5 << 20);
  CHECK(bench.total(make_cpu_worker(bench.cache)) == 365596);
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
