#include "host/engines/split/tiles.hpp"

#include <algorithm>

#include "host/engines/split/cancel.hpp"
#include "host/engines/split/placements.hpp"
#include "host/model/assert.hpp"

namespace queens::split {
namespace {

struct Planned {
  u32 shared;  // within the tiles' window
  u32 tile;
};

// Orders tiles as a tree, in which the diagonal that most of them share comes first, and chooses the nodes at which a
// compact copy of the surviving probes pays.
class SieveTree {
 public:
  SieveTree(std::span<Planned> tiles, const TileUse& use)
      : spared_(spared_shares(use)), start_(tile_window(use.layout)) {
    grow(tiles, 0, 0);
  }

  // Appends the steps, and returns what list 0 is sieved by.
  DiagonalSet schedule(std::vector<Tiles::Step>& steps) const { return schedule(0, 0, 0, steps); }

 private:
  struct Node {
    u32 shared;
    u32 depth;
    u32 tiles;       // that share just these diagonals
    u32 end = 0;     // of its subtree, which follows it
    u32 copies = 0;  // bit d: whether it pays to copy here, if the last copy was made at depth d
  };
  // By the depth of the last copy.
  using Costs = std::array<double, Tiles::most_lists>;

  // Returns the least cost of sieving for the subtree, in probes scanned.
  Costs grow(std::span<Planned> rest, u32 shared, u32 depth) {
    const std::span deeper = std::ranges::partition(rest, [&](const Planned& tile) { return tile.shared == shared; });
    const size_t node = nodes_.size();
    nodes_.push_back({shared, depth, static_cast<u32>(rest.size() - deeper.size())});
    lengths_[depth] = 1;
    for (u32 left = shared; left != 0; left &= left - 1) lengths_[depth] *= spared_[lowest_index(left)];
    Costs costs{};
    for (u32 last = 0; last <= depth && nodes_[node].tiles > 0; ++last) costs[last] = lengths_[last];

    for (rest = deeper; !rest.empty();) {
      std::array<u32, 32> votes{};
      for (const Planned& tile : rest) {
        for (u32 left = tile.shared & ~shared; left != 0; left &= left - 1) ++votes[lowest_index(left)];
      }
      const u32 wanted = 1U << (std::ranges::max_element(votes) - votes.begin());
      const std::span others = std::ranges::partition(rest, [&](Planned tile) { return (tile.shared & wanted) != 0; });
      const Costs below = grow(rest.first(rest.size() - others.size()), shared | wanted, depth + 1);
      for (u32 last = 0; last <= depth; ++last) costs[last] += below[last];
      rest = others;
    }

    const double copy_in_scans = 22;  // copying a probe, in units of scanning past one
    for (u32 last = 0; last < depth; ++last) {
      const double with_copy = lengths_[last] + copy_in_scans * lengths_[depth] + costs[depth];
      if (with_copy < costs[last]) nodes_[node].copies |= 1U << last;
      costs[last] = std::min(costs[last], with_copy);
    }
    nodes_[node].end = static_cast<u32>(nodes_.size());
    return costs;
  }

  // Returns the diagonals by which the subtree sieves `list`.
  DiagonalSet schedule(u32 at, u32 last_copy, u32 list, std::vector<Tiles::Step>& steps) const {
    const Node& node = nodes_[at];
    const DiagonalSet shared = from_window(node.shared, start_);
    const bool copies = (node.copies >> last_copy & 1) != 0;
    const size_t copy_step = steps.size();
    if (copies) {
      steps.push_back({shared, 0, list++, 0});
      last_copy = node.depth;
    }
    if (node.tiles > 0) steps.push_back({shared, 0, list, node.tiles});
    DiagonalSet later = shared;
    for (u32 child = at + 1; child < node.end; child = nodes_[child].end)
      later |= schedule(child, last_copy, list, steps);
    if (copies) steps[copy_step].later = later;
    return copies ? shared : later;
  }

  std::array<double, 32> spared_;
  DiagonalShift start_;
  Costs lengths_{};  // of the lists that the current node's ancestors would hold
  std::vector<Node> nodes_;
};

// Swaps ever smaller blocks across the diagonal, in all the words of the rows at once.
void transpose(std::array<TileRow, 64>& bits) {
  u64 mask = 0xffffffff;
  for (int size = 32; size > 0; size /= 2, mask ^= mask << size) {
    for (int row = 0; row < 64; row = (row + size + 1) & ~size) {
      TileRow low = bits[row];
      TileRow high = bits[row + size];
      for (size_t word = 0; word < low.words.size(); ++word) {
        const u64 differ = (low.words[word] >> size ^ high.words[word]) & mask;
        low.words[word] ^= differ << size;
        high.words[word] ^= differ;
      }
      bits[row] = low;
      bits[row + size] = high;
    }
  }
}

void build(const TileSlots& slots, std::span<const DiagonalSet> placements, std::span<const u16> groups,
           TileLayout layout, TileHead& head, TileRow* rows) {
  std::array<TileRow, 64> avoids;
  DiagonalSet avoided = 0;
  // The members lie all over a long list.
  for (const u32 member : slots) {
    if (member == empty_slot) break;
    __builtin_prefetch(&placements[member]);
    __builtin_prefetch(&groups[member]);
  }
  for (int slot = 0; slot < tile_bits; ++slot) {
    const u32 member = slots[slot];
    avoided |= avoids[slot % 64].words[slot / 64] = member != empty_slot ? ~placements[member] : 0;
    head.group[slot] = member != empty_slot ? groups[member] : 0;
  }
  head.shared = ~avoided;
  transpose(avoids);
  // No quarter has a rising diagonal 31, so each placement avoids it, and that bit marks the slots in use.
  constexpr int exists = 31;
  for (int index = 0; index < exists; ++index) {
    rows[layout.rising_row(index)] = avoids[index];
    rows[layout.falling_row(index)] = avoids[32 + index];
  }
  rows[0] = avoids[exists];
}

}  // namespace

Tiles::Tiles(const Stack& stack, const TileUse& use, const Control& control) : layout(use.layout) {
  QUEENS_ASSERT(!stack.empty() && stack.size() * stack[0].groups <= most_stack_groups);
  Buffer<DiagonalSet> placements;
  Buffer<u16> group_of;
  size_t count = 0;
  const auto add_slice = [&] { add({placements.data(), count}, {group_of.data(), count}, use, control); };
  for (const ListKey& key : stack) {
    PlacementLister lister(key.quarter_rows(), key.family->width);
    for (const LineSet columns : std::span(key.family->sets).subspan(key.first, key.groups)) {
      throw_if_cancelled(control);
      if (count >= use.slice) {
        add_slice();
        count = 0;
      }
      const auto found = lister.list(columns);
      const size_t end = count + found.size();
      std::ranges::transform(found, placements.make_room(end, count) + count, &QuarterPlacement::diagonals);
      std::fill_n(group_of.make_room(end, count) + count, found.size(), static_cast<u16>(groups++));
      count = end;
    }
  }
  add_slice();
}

void Tiles::add(std::span<const DiagonalSet> placements, std::span<const u16> group_of, const TileUse& use,
                const Control& control) {
  const std::vector<TilePlan> plan = plan_tiles(placements, use, control);
  std::vector<Planned> order;
  order.reserve(plan.size());
  for (const TilePlan& tile : plan) order.push_back({tile.shared, static_cast<u32>(order.size())});
  sieved |= SieveTree(order, use).schedule(steps);

  heads_.make_room(count_ + order.size(), count_);
  rows_.make_room((count_ + order.size()) * layout.rows(), count_ * layout.rows());
  for (const Planned& planned : order) {
    throw_if_cancelled(control);
    build(plan[planned.tile].slots, placements, group_of, layout, heads_[count_], &rows_[count_ * layout.rows()]);
    ++count_;
  }
}

}  // namespace queens::split
