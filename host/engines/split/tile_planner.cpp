// A greedy cover. A node holds the placements that use some diagonals; it adds the most promising one until a tile
// would be too empty to pay. A node hands back to its parent after using up a share of its placements, since the rest
// by then do better elsewhere. That keeps the plan close to restarting for every tile, in linear time.
#include "host/engines/split/tile_planner.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "host/engines/split/buffer.hpp"
#include "host/engines/split/cancel.hpp"
#include "host/engines/split/sieve.hpp"

namespace queens::split {
namespace {

// Byte b of entry x is bit b of x, so a sum of entries counts eight diagonals at once.
constexpr std::array<u64, 256> spread_bits = [] {
  std::array<u64, 256> table{};
  for (u64 byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte] |= (byte >> bit & 1) << 8 * bit;
  }
  return table;
}();

// About how many of the masks lack each bit, from an even sample.
std::array<size_t, 32> count_clear_bits(std::span<const u32> masks) {
  const size_t stride = 1 + masks.size() / 512;
  std::array<size_t, 32> clear{};
  for (size_t at = 0; at < masks.size();) {
    std::array<u64, 4> sums{};
    for (const size_t end = std::min(masks.size(), at + 255 * stride); at < end; at += stride) {
      for (int byte = 0; byte < 4; ++byte) sums[byte] += spread_bits[~masks[at] >> 8 * byte & 0xff];
    }
    for (int bit = 0; bit < 32; ++bit) clear[bit] += stride * (sums[bit / 8] >> bit % 8 * 8 & 0xff);
  }
  return clear;
}

class Planner {
 public:
  Planner(std::span<const DiagonalSet> placements, const TileUse& use, const Control& control)
      : control_(control), spared_(spared_shares(use)) {
    // In probes: the tables, and by planes the transposition. It is about twice what they take, since a tile with empty
    // slots also leaves more for later tiles, which a greedy choice does not see.
    charge_ = (800 + (use.counting == Counting::by_planes ? 24.0 * use.probe_groups : 0)) / use.probes;
    Node& root = nodes_[0];
    root.count = placements.size();
    const DiagonalShift start = tile_window(use.layout);
    std::ranges::transform(placements, root.masks.make_room(root.count),
                           [&](DiagonalSet diagonals) { return ~(window(diagonals, start) | taken_bit); });
    u32* const origins = root.origins.make_room(root.count);
    std::iota(origins, origins + root.count, 0);
    tiles.reserve(root.count / tile_bits * 9 / 8);
    cover(0, taken_bit, 1);
  }

  std::vector<TilePlan> tiles;

 private:
  // A mask has the diagonals of the window that its placement does not use, so that sieving keeps the users. The
  // window's first diagonal is left out, and a member that a tile has taken gets every bit.
  static constexpr u32 taken_bit = 1;
  struct Node {
    Buffer<u32> masks;
    Buffer<u32> origins;  // where each member lies in the parent node, or for the root in the list
    size_t count = 0;
  };

  // The members that a tile would take from so many, for each unit of its cost.
  double value(size_t count, double passing) const {
    return static_cast<double>(std::min<size_t>(count, tile_bits)) / (passing + charge_);
  }

  // Makes a tile of a node's first members, and marks them as taken at every level.
  void emit(int level) {
    auto& [shared, slots] = tiles.emplace_back();
    slots.fill(empty_slot);
    const auto places = std::span(slots).first(std::min<size_t>(tile_bits, nodes_[level].count));
    std::iota(places.begin(), places.end(), 0);
    const u32* const members = nodes_[level].masks.data();
    shared = ~std::accumulate(members, members + places.size(), taken_bit, std::bit_or());
    for (; level >= 0; --level) {
      u32* const masks = nodes_[level].masks.data();
      const u32* const origins = nodes_[level].origins.data();
      for (u32& place : places) {
        masks[place] = ~0U;
        place = origins[place];
      }
    }
  }

  // The diagonal that keeps many members and stops many probes, or -1.
  int most_promising(const Node& node, u32 shared, double passing) const {
    const auto users = count_clear_bits({node.masks.data(), node.count});
    // At the last step, users beyond a tile's worth are no gain.
    const bool last = node.count < 4 * tile_bits;
    int best = -1;
    double best_promise = 0;
    for (u32 rest = ~shared; rest != 0; rest &= rest - 1) {
      const int bit = lowest_index(rest);
      const double promise = last ? value(users[bit], passing * spared_[bit])
                                  : static_cast<double>(users[bit]) / (spared_[bit] * spared_[bit]);
      if (promise > best_promise) {
        best = bit;
        best_promise = promise;
      }
    }
    return best;
  }

  // Covers the members that use the best further diagonal, if their tiles would be the better buy.
  bool go_deeper(int level, u32 shared, double passing) {
    const Node& node = nodes_[level];
    const int bit = most_promising(node, shared, passing);
    if (bit < 0) return false;
    Node& users = nodes_[level + 1];
    users.count = sieve_list({node.masks.data(), nullptr}, node.count, 1U << bit,
                             {users.masks.make_room(node.count), users.origins.make_room(node.count)});
    const double narrower = passing * spared_[bit];
    if (value(users.count, narrower) <= value(node.count, passing)) return false;
    cover(level + 1, shared | 1U << bit, narrower);
    return true;
  }

  // Covers a fifth of the members, or at the root all of them.
  void cover(int level, u32 shared, double passing) {
    Node& node = nodes_[level];
    for (const size_t keep = level == 0 ? 0 : node.count * 4 / 5; node.count > keep;) {
      throw_if_cancelled(control_);
      if (!go_deeper(level, shared, passing)) emit(level);
      u32* const masks = node.masks.data();
      u32* const origins = node.origins.data();
      node.count = sieve_list({masks, origins}, node.count, taken_bit, {masks, origins});
    }
  }

  const Control& control_;
  std::array<Node, 2 * max_quarter_queens + 2> nodes_;
  std::array<double, 32> spared_;
  double charge_ = 0;  // what a tile costs whatever passes, as a share of the cost of all the probes
};

}  // namespace

// A probe's rows are unknown, so it is taken to use each diagonal by its length.
std::array<double, 32> spared_shares(const TileUse& use) {
  const auto busy = [&](int distance) { return std::max(0, use.layout.side - std::abs(distance)); };
  double total = 0;
  for (int distance = -use.layout.side; distance <= use.layout.side; ++distance) total += busy(distance);
  std::array<double, 32> spared{};
  for (int bit = 0; bit < 32; ++bit) spared[bit] = std::max(0.2, 1 - use.probe_queens * busy(bit % 16 - 8) / total);
  return spared;
}

std::vector<TilePlan> plan_tiles(std::span<const DiagonalSet> placements, const TileUse& use, const Control& control) {
  return std::move(Planner(placements, use, control).tiles);
}

}  // namespace queens::split
