// A greedy cover. A node holds the placements that use some diagonals; it adds the most promising one until a tile
// would be too empty to pay. A node hands back to its parent after using up a share of its placements, since the rest
// by then do better elsewhere. That keeps the plan close to restarting for every tile, in linear time.
#include "host/split/tile_planner.hpp"

#include <algorithm>
#include <cmath>

namespace queens::split {
namespace {

constexpr u32 lane_bits = 8;
constexpr u32 tile_lanes = tile_bits / lane_bits;

struct Member {
  u32 mask;  // its diagonals within the window
  u32 index;
};
using Members = std::vector<Member>;

// Byte b of entry x is bit b of x, so a sum of entries counts eight diagonals at once.
constexpr std::array<u64, 256> spread_bits = [] {
  std::array<u64, 256> table{};
  for (u64 byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte] |= (byte >> bit & 1) << 8 * bit;
  }
  return table;
}();

// About how many members use each diagonal, from an even sample.
std::array<size_t, 32> count_users(std::span<const Member> members) {
  const size_t stride = 1 + members.size() / 1024;
  std::array<size_t, 32> users{};
  for (size_t at = 0; at < members.size();) {
    std::array<u64, 4> sums{};
    for (const size_t end = std::min(members.size(), at + 255 * stride); at < end; at += stride) {
      for (int byte = 0; byte < 4; ++byte) sums[byte] += spread_bits[members[at].mask >> 8 * byte & 0xff];
    }
    for (int bit = 0; bit < 32; ++bit) users[bit] += stride * (sums[bit / 8] >> bit % 8 * 8 & 0xff);
  }
  return users;
}

class Planner {
 public:
  Planner(std::span<const DiagonalSet> placements, std::span<const u16> groups, const TileUse& use)
      : groups_(groups), by_lane_(use.counting == Counting::by_lane), taken_(placements.size()) {
    const int middle = use.layout.side - 1;
    const DiagonalShift start{middle - 8, falling_index(0, 0) - 8};
    Members& all = levels_[0];
    all.reserve(placements.size());
    for (const DiagonalSet diagonals : placements)
      all.push_back({window(diagonals, start), static_cast<u32>(all.size())});

    // A probe's rows are unknown, so it is taken to use each diagonal by its length, flattened by the queens'
    // repulsion.
    const auto busy = [&](int distance) { return std::sqrt(std::max(0, use.layout.side - std::abs(distance))); };
    double total = 0;
    for (int distance = -middle; distance <= middle; ++distance) total += busy(distance);
    for (int bit = 0; bit < 32; ++bit) spared_[bit] = std::max(0.2, 1 - use.probe_queens * busy(bit % 16 - 8) / total);
    // In probes: a tile's own rows, and by lane the counts of each group.
    charge_ = (100 + (by_lane_ ? 4.0 * use.probe_groups : 0)) / use.probes;
    cover(0, all.size(), 0, 1);
  }

  std::vector<TileSlots> tiles;

 private:
  // Of a tile that this share of the probes pass. Sieving and the piece tables shrink more slowly than the probes do,
  // and the square root measured best for the three together.
  double cost(double passing) const { return std::sqrt(passing) + charge_; }

  // Calls visit(first, size) for each lane that the members could form, until it returns false.
  template <class Visit>
  void for_each_lane(std::span<const Member> members, Visit visit) const {
    for (size_t first = 0; first < members.size();) {
      const u16 group = groups_[members[first].index];
      size_t end = std::min(first + lane_bits, members.size());
      while (groups_[members[end - 1].index] != group) --end;
      if (!visit(first, static_cast<u32>(end - first))) return;
      first = end;
    }
  }

  // How many lanes of each size the fullest tile would take.
  std::array<u32, lane_bits + 1> best_lanes(std::span<const Member> members) const {
    std::array<u32, lane_bits + 1> lanes{};
    for_each_lane(members, [&](size_t, u32 size) { return ++lanes[size] < tile_lanes || size < lane_bits; });
    for (u32 size = lane_bits, room = tile_lanes; size > 0; --size) room -= lanes[size] = std::min(lanes[size], room);
    return lanes;
  }

  size_t fullest_tile(std::span<const Member> members) const {
    if (!by_lane_) return std::min<size_t>(members.size(), tile_bits);
    const auto lanes = best_lanes(members);
    size_t total = 0;
    for (u32 size = 1; size <= lane_bits; ++size) total += size * lanes[size];
    return total;
  }

  void emit(std::span<const Member> members) {
    TileSlots& slots = tiles.emplace_back();
    slots.fill(empty_slot);
    const auto take = [&](size_t member, size_t slot) { taken_[slots[slot] = members[member].index] = 1; };
    if (!by_lane_) {
      // Neighbours in the list are alike and get hit together, which is cheaper in different bytes.
      for (size_t i = 0; i < fullest_tile(members); ++i) take(i, i % tile_lanes * lane_bits + i / tile_lanes);
      return;
    }
    auto wanted = best_lanes(members);
    size_t lane = 0;
    for_each_lane(members, [&](size_t first, u32 size) {
      if (wanted[size] == 0) return true;
      --wanted[size];
      for (u32 bit = 0; bit < size; ++bit) take(first + bit, lane * lane_bits + bit);
      return ++lane < tile_lanes;
    });
  }

  // The diagonal that keeps many members and stops many probes, or -1.
  int most_promising(std::span<const Member> members, u32 shared) const {
    const auto users = count_users(members);
    // At the last step, users beyond a tile's worth are no gain.
    const bool last = !by_lane_ && members.size() < size_t{3} * tile_bits;
    int best = -1;
    double best_promise = 0;
    for (int bit = 0; bit < 32; ++bit) {
      const double promise = last ? std::min<size_t>(users[bit], tile_bits) / std::sqrt(spared_[bit])
                                  : users[bit] / (spared_[bit] * spared_[bit]);
      if ((shared >> bit & 1) == 0 && promise > best_promise) {
        best = bit;
        best_promise = promise;
      }
    }
    return best;
  }

  // Covers the members that use the best further diagonal, if their tile would be the better buy.
  bool go_deeper(int level, std::span<const Member> members, u32 shared, double passing) {
    const int bit = most_promising(members, shared);
    if (bit < 0) return false;
    Members& next = levels_[level + 1];
    if (next.size() < members.size()) next.resize(members.size());
    size_t users = 0;
    for (const Member member : members) {
      next[users] = member;
      users += member.mask >> bit & 1;
    }
    const double narrower = passing * spared_[bit];
    if (fullest_tile({next.data(), users}) * cost(passing) <= fullest_tile(members) * cost(narrower)) return false;
    cover(level + 1, users, shared | 1U << bit, narrower);
    return true;
  }

  // Covers a quarter of the first `count` members of this level, or at the root all of them.
  void cover(int level, size_t count, u32 shared, double passing) {
    Member* const members = levels_[level].data();
    for (const size_t keep = level == 0 ? 0 : 3 * count / 4; count > keep;) {
      const std::span all(members, count);
      if (!go_deeper(level, all, shared, passing)) emit(all);
      count = 0;
      for (const Member member : all) {
        members[count] = member;
        count += 1 - taken_[member.index];
      }
    }
  }

  std::span<const u16> groups_;
  bool by_lane_;
  std::vector<u16> taken_;
  std::array<Members, 2 * max_quarter_queens + 2> levels_;
  std::array<double, 32> spared_{};  // the share of probes that avoid each diagonal
  double charge_ = 0;
};

}  // namespace

std::vector<TileSlots> plan_tiles(std::span<const DiagonalSet> placements, std::span<const u16> groups,
                                  const TileUse& use) {
  if (placements.empty()) return {};
  return std::move(Planner(placements, groups, use).tiles);
}

}  // namespace queens::split
