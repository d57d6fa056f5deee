// A greedy cover. A node holds the placements that use some diagonals; it adds the most promising one until a tile
// would be too empty to pay. A node hands back to its parent after using up a share of its placements, since the rest
// by then do better elsewhere. That keeps the plan close to restarting for every tile, in linear time.
//
// The placements that no tile has taken lie in one list, and a node's are those from some place to its end.
#include "host/engines/split/tile_planner.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "host/engines/split/buffer.hpp"
#include "host/engines/split/cancel.hpp"
#include "host/engines/split/partition.hpp"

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

// About how many of the masks have each bit, from an even sample.
std::array<size_t, 32> count_set_bits(std::span<const u32> masks) {
  const size_t stride = 1 + masks.size() / 512;
  std::array<size_t, 32> counts{};
  for (size_t at = 0; at < masks.size();) {
    std::array<u64, 4> sums{};
    for (const size_t end = std::min(masks.size(), at + 255 * stride); at < end; at += stride) {
      for (int byte = 0; byte < 4; ++byte) sums[byte] += spread_bits[masks[at] >> 8 * byte & 0xff];
    }
    for (int bit = 0; bit < 32; ++bit) counts[bit] += stride * (sums[bit / 8] >> bit % 8 * 8 & 0xff);
  }
  return counts;
}

class Planner {
 public:
  Planner(std::span<const DiagonalSet> placements, const TileUse& use, const Control& control)
      : control_(control), spared_(spared_shares(use)), end_(placements.size()) {
    // In probes: the tables, and by planes the transposition. It is about twice what they take, since a tile with empty
    // slots also leaves more for later tiles, which a greedy choice does not see.
    charge_ = (800 + (use.counting == Counting::by_planes ? 24.0 * use.probe_groups : 0)) / use.probes;
    const DiagonalShift start = tile_window(use.layout);
    std::ranges::transform(placements, masks_.make_room(end_),
                           [&](DiagonalSet diagonals) { return window(diagonals, start); });
    members_.make_room(end_);
    std::iota(members_.data(), members_.data() + end_, 0);
    for (Buffer<u32>& spare : spares_) spare.make_room(end_);
    tiles.reserve(end_ / tile_bits * 9 / 8);
    cover({}, 0);
  }

  std::vector<TilePlan> tiles;

 private:
  struct Node {
    size_t first = 0;
    u32 shared = 0;      // diagonals that all its members use
    double passing = 1;  // the share of the probes that avoid those
  };

  // The members that a tile would take from so many, for each unit of its cost.
  double value(size_t count, double passing) const {
    return static_cast<double>(std::min<size_t>(count, tile_bits)) / (passing + charge_);
  }

  // Makes a tile of a node's first members. Those have had the least in common with the others.
  void emit(size_t first) {
    const size_t count = std::min<size_t>(tile_bits, end_ - first);
    auto& [shared, slots] = tiles.emplace_back();
    std::fill(std::copy_n(&members_[first], count, slots.begin()), slots.end(), empty_slot);
    shared = std::accumulate(&masks_[first], &masks_[first + count], ~0U, std::bit_and());
    const size_t last = std::max(first + count, end_ - count);
    for (const Buffer<u32>* const array : {&masks_, &members_})
      std::copy(array->data() + last, array->data() + end_, array->data() + first);
    end_ -= count;
  }

  // The diagonal that keeps many members and stops many probes, or -1.
  int most_promising(const Node& node) const {
    const auto users = count_set_bits({&masks_[node.first], end_ - node.first});
    // At the last step, users beyond a tile's worth are no gain.
    const bool last = end_ - node.first < 4 * tile_bits;
    int best = -1;
    double best_promise = 0;
    for (u32 rest = ~node.shared; rest != 0; rest &= rest - 1) {
      const int bit = lowest_index(rest);
      const double promise = last ? value(users[bit], node.passing * spared_[bit])
                                  : static_cast<double>(users[bit]) / (spared_[bit] * spared_[bit]);
      if (promise > best_promise) {
        best = bit;
        best_promise = promise;
      }
    }
    return best;
  }

  // Covers a fifth of the members that use the best further diagonal, if their tiles would be the better buy.
  bool go_deeper(const Node& node) {
    const int bit = most_promising(node);
    if (bit < 0) return false;
    const size_t count = end_ - node.first;
    const size_t users = partition_list({&masks_[node.first], &members_[node.first]}, count, 1U << bit,
                                        {spares_[0].data(), spares_[1].data()});
    const Node child{end_ - users, node.shared | 1U << bit, node.passing * spared_[bit]};
    if (value(users, child.passing) <= value(count, node.passing)) return false;
    cover(child, users * 4 / 5);
    return true;
  }

  void cover(const Node& node, size_t left) {
    while (end_ - node.first > left) {
      throw_if_cancelled(control_);
      if (!go_deeper(node)) emit(node.first);
    }
  }

  const Control& control_;
  std::array<double, 32> spared_;
  double charge_ = 0;  // what a tile costs whatever passes, as a share of the cost of all the probes
  // The list: each placement's diagonals in the window, and its place in the stack.
  Buffer<u32> masks_, members_;
  size_t end_;
  std::array<Buffer<u32>, 2> spares_;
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
