// A join's counts while it runs. Each cell has a byte, so that four times as many stay in cache, and what a byte cannot
// hold goes on to the cell's plane.
#if defined(QUEENS_SPLIT_JOIN_COUNTS) == defined(HWY_TARGET_TOGGLE)
#ifdef QUEENS_SPLIT_JOIN_COUNTS
#undef QUEENS_SPLIT_JOIN_COUNTS
#else
#define QUEENS_SPLIT_JOIN_COUNTS
#endif

#include <stdexcept>

#include "host/engines/split/join.hpp"
#include "host/engines/split/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

// The probing groups whose bytes fill a row.
inline constexpr u32 block_groups = sizeof(TileRow);

class ByteCounts {
 public:
  ByteCounts(const JoinTask& task, JoinScratch& scratch)
      : tiled_groups_(task.tiles.groups), probing_groups_(task.groups) {
    const size_t rows = size_t{tiled_groups_} * divide_up(probing_groups_, block_groups);
    rows_ = scratch.bytes.make_room(rows);
    std::fill_n(rows_, rows, TileRow{});
    wide_ = scratch.wide_rows.make_room(tiled_groups_);
    const u32 list_groups = tiled_groups_ / static_cast<u32>(task.counts.size());
    u32** wide = wide_;
    for (u32* const plane : task.counts) {
      for (u32 group = 0; group < list_groups; ++group)
        *wide++ = plane == nullptr ? nullptr : plane + size_t{group} * task.pitch;
    }
  }

  // By tiled group, for the block that starts at this probing group.
  TileRow* block(u32 first) const { return rows_ + size_t{first / block_groups} * tiled_groups_; }

  // Only counting by hit can come near 32 bits, and it adds 256 at a time, so the last bytes cannot wrap a cell.
  void carry(u32 tiled, u32 probing, u32 amount) const {
    if (wide_[tiled] != nullptr && __builtin_add_overflow(wide_[tiled][probing], amount, &wide_[tiled][probing]))
      throw std::overflow_error("a count of one colour's placements passed 32 bits");
  }

  HWY_INLINE void widen(u32 tiled, u32 first) const {
    constexpr hn::Rebind<u8, hn::ScalableTag<u32>> narrow;
    TileRow& row = block(first)[tiled];
    if (u32* const wide = wide_[tiled]) {
      const u8* const counts = reinterpret_cast<const u8*>(&row);
      const u32 groups = std::min(block_groups, probing_groups_ - first);
      for (u32 at = 0; at < groups; at += vector_words) {
        u32* const out = wide + first + at;
        hn::Store(hn::Add(hn::Load(words, out), hn::PromoteTo(words, hn::Load(narrow, counts + at))), words, out);
      }
    }
    unrolled<row_vectors>([&](size_t v) HWY_ATTR { store(hn::Zero(bytes), row, v); });
  }

  HWY_NOINLINE HWY_FLATTEN void widen_all() const {
    for (u32 tiled = 0; tiled < tiled_groups_; ++tiled) {
      for (u32 first = 0; first < probing_groups_; first += block_groups) widen(tiled, first);
    }
  }

 private:
  u32 tiled_groups_;
  u32 probing_groups_;
  TileRow* rows_;
  u32** wide_;  // by tiled group: its row of a plane, or null
};

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
