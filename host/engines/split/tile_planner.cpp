// A greedy cover. A node holds the placements that use some diagonals; it adds the most promising one until a tile
// would be too empty to pay. A node hands back to its parent after using up a share of its placements, since the rest
// by then do better elsewhere. That keeps the plan close to restarting for every tile, in linear time.
#include "host/engines/split/tile_planner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace queens::split {
namespace {

constexpr u32 lane_bits = 8;
constexpr u32 tile_lanes = tile_bits / lane_bits;

// A node's members lie in three arrays. A mask has the diagonals of the window that its placement does not use, so that
// sieving keeps the users. The window's first diagonal is left out, and a member that a tile has taken gets every bit.
constexpr u32 taken_bit = 1;
struct Members {
  u32* masks;
  u32* groups;
  u32* origins;  // where each lies in the parent node, or for the root in the list
  size_t count;
};

// Byte b of entry x is bit b of x, so a sum of entries counts eight diagonals at once.
constexpr std::array<u64, 256> spread_bits = [] {
  std::array<u64, 256> table{};
  for (u64 byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte] |= (byte >> bit & 1) << 8 * bit;
  }
  return table;
}();

// About how many members use each diagonal, from an even sample.
std::array<size_t, 32> count_users(const Members& members) {
  const size_t stride = 1 + members.count / 1024;
  std::array<size_t, 32> users{};
  for (size_t at = 0; at < members.count;) {
    std::array<u64, 4> sums{};
    for (const size_t end = std::min(members.count, at + 255 * stride); at < end; at += stride) {
      for (int byte = 0; byte < 4; ++byte) sums[byte] += spread_bits[~members.masks[at] >> 8 * byte & 0xff];
    }
    for (int bit = 0; bit < 32; ++bit) users[bit] += stride * (sums[bit / 8] >> bit % 8 * 8 & 0xff);
  }
  return users;
}

class Planner {
 public:
  Planner(std::span<const DiagonalSet> placements, std::span<const u16> groups, const TileUse& use)
      : by_lane_(use.counting == Counting::by_lane), places_(placements.size() + list_padding) {
    const int middle = use.layout.side - 1;
    const DiagonalShift start{middle - 8, falling_index(0, 0) - 8};
    std::iota(places_.begin(), places_.end(), 0);
    const Members all = make_room(0, placements.size());
    for (u32 at = 0; at < all.count; ++at) {
      all.masks[at] = ~(window(placements[at], start) | taken_bit);
      all.groups[at] = groups[at];
      all.origins[at] = at;
    }

    // A probe's rows are unknown, so it is taken to use each diagonal by its length, flattened by the queens'
    // repulsion.
    const auto busy = [&](int distance) { return std::sqrt(std::max(0, use.layout.side - std::abs(distance))); };
    double total = 0;
    for (int distance = -middle; distance <= middle; ++distance) total += busy(distance);
    for (int bit = 0; bit < 32; ++bit) spared_[bit] = std::max(0.2, 1 - use.probe_queens * busy(bit % 16 - 8) / total);
    // In probes: a tile's own rows, and by lane the counts of each group.
    charge_ = (100 + (by_lane_ ? 4.0 * use.probe_groups : 0)) / use.probes;
    cover(0, all, taken_bit, 1);
  }

  std::vector<TileSlots> tiles;

 private:
  using LaneSizes = std::array<u32, lane_bits + 1>;

  Members make_room(int level, size_t count) {
    levels_[level].make_room(count);
    return {levels_[level][0], levels_[level][1], levels_[level][2], count};
  }

  // Of a tile that this share of the probes pass. Sieving and the piece tables shrink more slowly than the probes do,
  // and the square root measured best for the three together.
  double cost(double passing) const { return std::sqrt(passing) + charge_; }

  // Calls visit(first, size) for each lane that the members could form, until it returns false.
  template <class Visit>
  void for_each_lane(const Members& members, Visit visit) const {
    for (size_t first = 0; first < members.count;) {
      const u32 group = members.groups[first];
      size_t end = std::min(first + lane_bits, members.count);
      while (members.groups[end - 1] != group) --end;
      if (!visit(first, static_cast<u32>(end - first))) return;
      first = end;
    }
  }

  // How many lanes of each size the fullest tile would take.
  LaneSizes best_lanes(const Members& members) const {
    LaneSizes lanes{};
    for_each_lane(members, [&](size_t, u32 size) { return ++lanes[size] < tile_lanes || size < lane_bits; });
    for (u32 size = lane_bits, room = tile_lanes; size > 0; --size) room -= lanes[size] = std::min(lanes[size], room);
    return lanes;
  }

  size_t fullest_tile(const Members& members) const {
    if (!by_lane_) return std::min<size_t>(members.count, tile_bits);
    const auto lanes = best_lanes(members);
    size_t total = 0;
    for (u32 size = 1; size <= lane_bits; ++size) total += size * lanes[size];
    return total;
  }

  // Makes a tile of the members, and marks them as taken at every level.
  void emit(int level, const Members& members) {
    TileSlots& slots = tiles.emplace_back();
    slots.fill(empty_slot);
    if (!by_lane_) {
      // Neighbours in the list are alike and get hit together, which is cheaper in different bytes.
      for (u32 i = 0; i < fullest_tile(members); ++i) slots[i % tile_lanes * lane_bits + i / tile_lanes] = i;
    } else {
      LaneSizes wanted = best_lanes(members);
      u32 lane = 0;
      for_each_lane(members, [&](size_t first, u32 size) {
        if (wanted[size] == 0) return true;
        --wanted[size];
        std::iota(&slots[lane * lane_bits], &slots[lane * lane_bits] + size, static_cast<u32>(first));
        return ++lane < tile_lanes;
      });
    }
    for (; level >= 0; --level) {
      u32* const masks = levels_[level][0];
      const u32* const origins = levels_[level][2];
      for (u32& place : slots) {
        if (place == empty_slot) continue;
        masks[place] = ~0U;
        place = origins[place];
      }
    }
  }

  // The diagonal that keeps many members and stops many probes, or -1.
  int most_promising(const Members& members, u32 shared) const {
    const auto users = count_users(members);
    // At the last step, users beyond a tile's worth are no gain.
    const bool last = !by_lane_ && members.count < size_t{3} * tile_bits;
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
  bool go_deeper(int level, const Members& members, u32 shared, double passing) {
    const int bit = most_promising(members, shared);
    if (bit < 0) return false;
    Members users = make_room(level + 1, members.count);
    users.count = sieve_list({members.masks, members.groups, places_.data()}, members.count, 1U << bit,
                             {users.masks, users.groups, users.origins});
    const double narrower = passing * spared_[bit];
    if (fullest_tile(users) * cost(passing) <= fullest_tile(members) * cost(narrower)) return false;
    cover(level + 1, users, shared | 1U << bit, narrower);
    return true;
  }

  // Covers a quarter of the members, or at the root all of them.
  void cover(int level, Members members, u32 shared, double passing) {
    for (const size_t keep = level == 0 ? 0 : 3 * members.count / 4; members.count > keep;) {
      if (!go_deeper(level, members, shared, passing)) emit(level, members);
      const auto [masks, groups, origins, count] = members;
      members.count = sieve_list({masks, groups, origins}, count, taken_bit, {masks, groups, origins});
    }
  }

  bool by_lane_;
  std::vector<u32> places_;  // 0, 1, 2 and so on
  std::array<SieveBuffer, 2 * max_quarter_queens + 2> levels_;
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
