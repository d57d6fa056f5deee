#include "host/engines/split/join.hpp"

#include <numeric>

#include "host/engines/split/placements.hpp"
#include "host/engines/split/reduce.hpp"
#include "host/reference/colour_pairs.hpp"
#include "tests/split/support.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using namespace queens::split;
using namespace queens::split::test;

namespace {

LineSet random_set(int width, int queens, std::mt19937& random) {
  LineSet set = 0;
  while (count_bits(set) < queens) set |= 1U << random() % width;
  return set;
}

Family random_family(int width, int queens, u32 groups, std::mt19937& random) {
  Family family{width, queens};
  family.allowed.fill(static_cast<u16>(low_bits(width)));
  while (family.sets.size() < groups) family.sets.push_back(random_set(width, queens, random));
  return family;
}

// By list of the stack, tiled group and probing group.
using Counts = std::vector<std::vector<std::vector<u64>>>;

Counts joined(const Tiles& tiles, size_t lists, const ListKey& probing, Counting counting, DiagonalShift offset) {
  const u32 pitch = divide_up(probing.groups, Rectangle::pitch_unit) * Rectangle::pitch_unit;
  const size_t groups = tiles.groups / lists;
  PlanePool pool;
  const Plane plane = pool.zeros(size_t{tiles.groups} * pitch);
  const ShortList<u32*, max_quarter_side> unwanted(lists, nullptr);
  auto starts = unwanted;
  for (size_t list = 0; list < lists; ++list) starts[list] = plane.get() + list * groups * pitch;
  JoinScratch scratch;
  const Probes probes(probing, counting);
  std::vector<Probing> probings{{&probes, probing.groups, offset, starts, pitch}};
  // In the second place, its groups start in the middle of a block.
  if (counting == Counting::by_planes)
    probings.insert(probings.begin(), {&probes, divide_up(probing.groups, 3U), {}, unwanted, pitch});
  run_join(tiles, probings, scratch, Never());
  Counts counts(lists);
  for (size_t group = 0; group < tiles.groups; ++group)
    counts[group / groups].emplace_back(plane.get() + group * pitch, plane.get() + group * pitch + probing.groups);
  return counts;
}

// With the tiled quarter on the board's even rows and columns, and the probing one on its odd ones.
Counts by_reference(const Stack& stack, const ListKey& probing) {
  const auto choices = [](const ListKey& key, int parity) {
    reference::QuarterChoices quarter{on_board(key.rows, parity)};
    for (const LineSet set : key.family->sets) quarter.columns.push_back(on_board(set, parity));
    return quarter;
  };
  Counts counts;
  for (const ListKey& tiled : stack) {
    counts.push_back(reference::count_colour(SquareSet::whole({max_side, max_side}), choices(tiled, 0),
                                             choices(probing, 1), [] { return false; }));
  }
  return counts;
}

}  // namespace

TEST_CASE("random joins match the reference in every cell, on every target", "[arithmetic]") {
  // Between them: every number of pieces, empty quarters, blocks of groups that are full and not, counters that carry,
  // bytes that fill up, sieved copies, and slices.
  const auto [width, tiled_queens, tiled_groups, probing_queens, probing_groups] =
      GENERATE(table<int, int, u32, int, u32>({{3, 0, 1, 1, 3},
                                               {4, 1, 4, 0, 1},
                                               {8, 3, 20, 2, 17},
                                               {9, 4, 40, 4, 150},
                                               {16, 5, 9, 5, 64},
                                               {16, 4, 9, 7, 3},
                                               {11, 6, 90, 6, 70},
                                               {13, 7, 250, 8, 1},
                                               {14, 6, 6, 9, 2},
                                               {12, 3, 9, 10, 1},
                                               {12, 2, 9, 11, 1}}));
  CAPTURE(width, tiled_queens, probing_queens);
  std::mt19937 random(width + probing_queens);
  const Family tiled_family = random_family(width, tiled_queens, tiled_groups, random);
  const Family probing_family = random_family(width, probing_queens, probing_groups, random);
  const Stack stack{{&tiled_family, random_set(width, tiled_queens, random), 0, tiled_groups},
                    {&tiled_family, random_set(width, tiled_queens, random), 0, tiled_groups}};
  const ListKey probing{&probing_family, random_set(width, probing_queens, random), 0, probing_groups};
  const Counts expected = by_reference(stack, probing);
  u64 hits = 0;
  for (const auto& row : expected[0]) hits = std::ranges::fold_left(row, hits, std::plus());
  REQUIRE(hits > 0);

  queens::test::on_each_simd_target([&] {
    for (const Counting counting : {Counting::by_planes, Counting::by_hit}) {
      if (counting == Counting::by_planes && probing_queens > 2 * most_plane_pieces) continue;
      const u64 slice = width == 11 ? 5000 : ~u64{0};
      const Tiles tiles(stack, {{width}, counting, probing_queens, 1, 1e6, slice}, Never());
      if (width == 13) CHECK(std::ranges::count(tiles.steps, 0U, &Tiles::Step::tiles) > 0);
      CHECK((joined(tiles, stack.size(), probing, counting, Rectangle().shifted(0)) == expected));
    }
  });
}

TEST_CASE("where every pair fits, counters and bytes overflow all the time, and the count is still exact") {
  Family family{16, 6, {0b111111}};
  family.allowed.fill(0xffff);
  const ListKey key{&family, 0b1001001001001001, 0, 1};
  const u64 length = PlacementLister(key.quarter_rows(), 16).list(family.sets[0]).size();
  REQUIRE(length > 128);
  const Counting counting = GENERATE(Counting::by_planes, Counting::by_hit);
  const Tiles tiles({key}, {{16}, counting, 6, 1, 100}, Never());
  // Far enough apart, two quarters share no diagonal.
  queens::test::on_each_simd_target(
      [&] { CHECK(joined(tiles, 1, key, counting, {31, 31})[0][0][0] == length * length); });
}

TEST_CASE("products pass 64 bits exactly, and a count that would wrap is refused") {
  const Counting counting = GENERATE(Counting::by_planes, Counting::by_hit);
  Columns columns{.plane_size = {16, 16}};
  columns.cells[0].assign(1000, {3, 3});
  queens::test::on_each_simd_target([&] {
    PlanePool pool;
    const std::array planes{pool.zeros(16), pool.zeros(16)};
    for (const Plane& plane : planes) plane.get()[3] = 0xffffffff;
    Multiplier multiplier;
    Count total = 0;
    multiplier.add(planes[0], {&planes[1], 1}, {7}, total, columns);
    multiplier.flush(columns);
    CHECK(total == Count{0xffffffff} * 0xffffffff * 7000);
    multiplier.add(planes[0], planes, {7}, total, columns);
    CHECK_THROWS_AS(multiplier.flush(columns), std::overflow_error);

    Family family{16, 5, {0b11111}};
    family.allowed.fill(0xffff);
    const ListKey key{&family, 0b1001001001001, 0, 1};
    const Tiles tiles({key, key, key}, {{16}, counting, 5, 1, 100}, Never());
    const Plane nearly_full = pool.zeros(16);
    nearly_full.get()[0] = 0x7fffff00;
    const Probes probes(key, counting);
    Probing probing{&probes, 1, {31, 31}, {3, nullptr}, 16};
    probing.counts[1] = nearly_full.get();
    JoinScratch scratch;
    CHECK_THROWS_AS(run_join(tiles, {&probing, 1}, scratch, Never()), std::overflow_error);
  });
}
