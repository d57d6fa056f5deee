// Tiles for counting by lane on a GPU: the cover of tile_planner.cpp, with one column set in each byte.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/engines/split/buffer.hpp"
#include "host/engines/split/cancel.hpp"
#include "host/engines/split/sieve.hpp"
#include "host/engines/split/tile_planner.hpp"

namespace queens::split {
namespace {

class LanePlanner {
 public:
  LanePlanner(std::span<const DiagonalSet> placements, std::span<const u16> groups, const TileUse& use,
              const Control& control)
      : control_(control), spared_(spared_shares(use)), charge_((100 + 4.0 * use.probe_groups) / use.probes) {
    Node& root = make_room(0, placements.size());
    for (u32 at = 0; at < root.count; ++at) {
      root.masks[at] = ~(window(placements[at], tile_window(use.layout)) | taken_bit);
      root.groups[at] = groups[at];
      root.origins[at] = at;
    }
    cover(0, taken_bit, 1);
  }

  std::vector<TilePlan> tiles;

 private:
  static constexpr u32 taken_bit = 1;
  static constexpr u32 lane_bits = 8;
  static constexpr u32 tile_lanes = tile_bits / lane_bits;
  using LaneSizes = std::array<u32, lane_bits + 1>;
  struct Node {
    Buffer<u32> masks, groups, origins;
    size_t count = 0;
  };

  Node& make_room(int level, size_t count) {
    Node& node = nodes_[level];
    for (Buffer<u32>* array : {&node.masks, &node.groups, &node.origins}) array->make_room(count);
    node.count = count;
    return node;
  }

  void sieve(const Node& from, const u32* origins, u32 blocked, Node& to) {
    sieve_list({from.masks.data(), from.groups.data()}, from.count, blocked,
               {spare_.make_room(from.count), to.groups.data()});
    to.count = sieve_list({from.masks.data(), origins}, from.count, blocked, {to.masks.data(), to.origins.data()});
  }

  // Calls visit(first, size) for each lane that the members could form, until it returns false.
  template <class Visit>
  static void for_each_lane(const Node& node, Visit visit) {
    for (size_t first = 0; first < node.count;) {
      size_t end = std::min(first + lane_bits, node.count);
      while (node.groups[end - 1] != node.groups[first]) --end;
      if (!visit(first, static_cast<u32>(end - first))) return;
      first = end;
    }
  }

  // How many lanes of each size the fullest tile would take.
  static LaneSizes best_lanes(const Node& node) {
    LaneSizes lanes{};
    for_each_lane(node, [&](size_t, u32 size) { return ++lanes[size] < tile_lanes || size < lane_bits; });
    for (u32 size = lane_bits, room = tile_lanes; size > 0; --size) room -= lanes[size] = std::min(lanes[size], room);
    return lanes;
  }

  // The members of the fullest tile for each unit of its cost, if this share of the probes pass.
  double value(const Node& node, double passing) const {
    const LaneSizes lanes = best_lanes(node);
    u32 members = 0;
    for (u32 size = 1; size <= lane_bits; ++size) members += size * lanes[size];
    return members / (std::sqrt(passing) + charge_);
  }

  void emit(int level) {
    TileSlots& slots = tiles.emplace_back().slots;
    slots.fill(empty_slot);
    LaneSizes wanted = best_lanes(nodes_[level]);
    u32 lane = 0;
    for_each_lane(nodes_[level], [&](size_t first, u32 size) {
      if (wanted[size] == 0) return true;
      --wanted[size];
      std::iota(&slots[lane * lane_bits], &slots[lane * lane_bits] + size, static_cast<u32>(first));
      return ++lane < tile_lanes;
    });
    for (; level >= 0; --level) {
      for (u32& place : slots) {
        if (place == empty_slot) continue;
        nodes_[level].masks[place] = ~0U;
        place = nodes_[level].origins[place];
      }
    }
  }

  bool go_deeper(int level, u32 shared, double passing) {
    const Node& node = nodes_[level];
    const auto users = count_clear_bits({node.masks.data(), node.count});
    std::array<double, 32> promise{};
    for (int bit = 0; bit < 32; ++bit) promise[bit] = (~shared >> bit & 1) * users[bit] / (spared_[bit] * spared_[bit]);
    const auto bit = std::ranges::max_element(promise) - promise.begin();
    if (promise[bit] == 0) return false;
    sieve(node, nullptr, 1U << bit, make_room(level + 1, node.count));
    if (value(nodes_[level + 1], passing * spared_[bit]) <= value(node, passing)) return false;
    cover(level + 1, shared | 1U << bit, passing * spared_[bit]);
    return true;
  }

  void cover(int level, u32 shared, double passing) {
    Node& node = nodes_[level];
    for (const size_t keep = level == 0 ? 0 : 3 * node.count / 4; node.count > keep;) {
      throw_if_cancelled(control_);
      if (!go_deeper(level, shared, passing)) emit(level);
      sieve(node, node.origins.data(), taken_bit, node);
    }
  }

  const Control& control_;
  std::array<double, 32> spared_;
  double charge_;  // in probes: a tile's own rows, and the counts of each group
  std::array<Node, 2 * max_quarter_queens + 2> nodes_;
  Buffer<u32> spare_;
};

}  // namespace

std::vector<TilePlan> plan_lane_tiles(std::span<const DiagonalSet> placements, std::span<const u16> groups,
                                      const TileUse& use, const Control& control) {
  return std::move(LanePlanner(placements, groups, use, control).tiles);
}

}  // namespace queens::split
