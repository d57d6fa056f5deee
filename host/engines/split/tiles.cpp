#include "host/engines/split/tiles.hpp"

#include <algorithm>

#include "host/engines/split/placements.hpp"
#include "host/engines/split/tile_planner.hpp"

namespace queens::split {
namespace {

struct Planned {
  DiagonalSet shared;
  const TileSlots* slots;
};

// Orders the tiles, and appends their steps: the diagonal that most of them share is sieved first.
void schedule(std::span<Planned> rest, int level, DiagonalSet sieved, std::vector<Tiles::Step>& steps) {
  while (!rest.empty()) {
    std::array<u32, 64> votes{};
    for (const Planned& tile : rest) {
      for (DiagonalSet left = tile.shared & ~sieved; left != 0; left &= left - 1) ++votes[lowest_index(left)];
    }
    const auto winner = std::ranges::max_element(votes);
    const DiagonalSet wanted = *winner == 0 ? 0 : u64{1} << (winner - votes.begin());
    const auto with = std::span(rest.begin(), std::ranges::partition(rest, [&](const Planned& tile) {
                                                return (tile.shared & wanted) == wanted;
                                              }).begin());
    DiagonalSet common = ~DiagonalSet{0};
    for (const Planned& tile : with) common &= tile.shared;
    const std::span deeper = std::ranges::partition(with, [&](const Planned& tile) { return tile.shared == common; });
    steps.push_back({level, static_cast<u32>(with.size() - deeper.size()), common, !deeper.empty()});
    schedule(deeper, level + 1, common, steps);
    rest = rest.subspan(with.size());
  }
}

// Swaps ever smaller blocks across the diagonal.
void transpose(std::array<u64, 64>& bits) {
  u64 mask = 0xffffffff;
  for (int size = 32; size > 0; size /= 2, mask ^= mask << size) {
    for (int block = 0; block < 64; block += 2 * size) {
      for (int row = block; row < block + size; ++row) {
        const u64 differ = (bits[row] >> size ^ bits[row + size]) & mask;
        bits[row] ^= differ << size;
        bits[row + size] ^= differ;
      }
    }
  }
}

void fill_rows(const TileSlots& slots, std::span<const DiagonalSet> placements, TileLayout layout, TileRow* rows) {
  // No quarter has a rising diagonal 31, so each placement avoids it, and that bit marks the slots in use.
  constexpr int exists = 31;
  for (int word = 0; word < tile_bits / 64; ++word) {
    std::array<u64, 64> avoids{};
    for (int bit = 0; bit < 64; ++bit) {
      const u32 index = slots[64 * word + bit];
      avoids[bit] = index == empty_slot ? 0 : ~placements[index];
    }
    transpose(avoids);
    for (int index = 0; index < exists; ++index) {
      rows[layout.rising_row(index)].words[word] = avoids[index];
      rows[layout.falling_row(index)].words[word] = avoids[32 + index];
    }
    rows[0].words[word] = avoids[exists];
  }
}

}  // namespace

Tiles::Tiles(const ListKey& key, const TileUse& use) : layout(use.layout) {
  std::vector<DiagonalSet> placements;
  std::vector<u16> groups;
  PlacementLister lister(key);
  for (u32 group = 0; group < key.groups; ++group) {
    for (const QuarterPlacement& placement : lister.list(group)) placements.push_back(placement.diagonals);
    groups.resize(placements.size(), static_cast<u16>(group));
    if (placements.size() < use.slice && group + 1 < key.groups) continue;
    add(placements, groups, use);
    placements.clear();
    groups.clear();
  }
}

void Tiles::add(std::span<const DiagonalSet> placements, std::span<const u16> groups, const TileUse& use) {
  const std::vector<TileSlots> plan = plan_tiles(placements, groups, use);
  std::vector<Planned> order;
  for (const TileSlots& slots : plan) {
    DiagonalSet shared = ~DiagonalSet{0};
    for (const u32 index : slots) shared &= index == empty_slot ? shared : placements[index];
    order.push_back({shared, &slots});
  }
  schedule(order, 0, 0, steps);

  heads.reserve(heads.size() + order.size());
  rows.reserve(heads.capacity() * layout.rows());
  for (const auto [shared, slots] : order) {
    heads.push_back({shared});
    std::ranges::transform(*slots, heads.back().group.begin(),
                           [&](u32 index) { return index == empty_slot ? u16{0} : groups[index]; });
    rows.resize(rows.size() + layout.rows());
    fill_rows(*slots, placements, layout, &rows[rows.size() - layout.rows()]);
  }
}

}  // namespace queens::split
