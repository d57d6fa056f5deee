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

// Its columns are the groups of all the probings, one after another.
class ByteCounts {
 public:
  ByteCounts(const Tiles& tiles, std::span<const Probing> probings, Buffer<TileRow>& room)
      : probings_(probings), tiled_groups_(tiles.groups), list_groups_(tiles.groups / probings[0].counts.size()) {
    for (const Probing& probing : probings) columns_ += probing.groups;
    const size_t rows = size_t{tiled_groups_} * divide_up(columns_, block_groups);
    rows_ = room.make_room(1 + rows) + 1;  // with room for widen_rows
    std::fill_n(rows_, rows, TileRow{});
  }

  // By tiled group, for the block that has this column.
  TileRow* block(u32 column) const { return rows_ + size_t{column / block_groups} * tiled_groups_; }

  void carry(u32 tiled, u32 column, u32 amount) const {
    const Probing* probing = probings_.data();
    for (; column >= probing->groups; ++probing) column -= probing->groups;
    u32* const plane = probing->counts[tiled / list_groups_];
    if (plane == nullptr) return;
    u32& cell = plane[size_t{tiled % list_groups_} * probing->pitch + column];
    require_room(cell += amount);
  }

  // For the byte this far into the first block.
  HWY_NOINLINE void carry_byte(u32 at) const {
    const u32 row = at / block_groups;
    carry(row % tiled_groups_, row / tiled_groups_ * block_groups + at % block_groups, 256);
  }

  // Empties a tiled group's bytes in the block that starts at this column. Its row of the plane is seldom in cache, so
  // the bytes wait a while.
  HWY_NOINLINE HWY_FLATTEN void widen(u32 tiled, u32 first) {
    if (waiting_ == places_.size()) widen_waiting();
    const Place place = places_[waiting_] = {tiled / list_groups_, tiled % list_groups_, first};
    ++waiting_;
    unrolled<row_vectors>([&](size_t v) HWY_ATTR {
      store(load(block(first)[tiled], v), waiting_rows_[waiting_], v);
      store(hn::Zero(bytes), block(first)[tiled], v);
    });
    if (const u32* const plane = probings_[0].counts[place.list]; plane != nullptr && first < probings_[0].groups) {
      const u32* const row = plane + size_t{place.group} * probings_[0].pitch + first;
      unrolled<4>([&](size_t line) HWY_ATTR { prefetch(row + 16 * line); });
    }
  }

  HWY_NOINLINE HWY_FLATTEN void widen_all() {
    widen_waiting();
    constexpr u32 strip = 32;  // whose rows of a plane stay in cache from block to block
    for (u32 list = 0; list < probings_[0].counts.size(); ++list) {
      for (u32 group = 0; group < list_groups_; group += strip) {
        for (u32 first = 0; first < columns_; first += block_groups)
          widen_rows(block(first) + size_t{list} * list_groups_ + group, std::min(strip, list_groups_ - group),
                     {list, group, first});
      }
    }
  }

 private:
  // Cells grow in small steps, so none wraps without first setting its top bit.
  static HWY_INLINE void require_room(u32 cell) {
    if (HWY_UNLIKELY(cell >> 31 != 0)) throw std::overflow_error("a count of one colour's placements passed 31 bits");
  }

  // Where a row of bytes belongs.
  struct Place {
    u32 list;
    u32 group;
    u32 first;
  };

  HWY_INLINE void widen_waiting() {
    for (size_t at = 0; at < waiting_; ++at) widen_rows(&waiting_rows_[1 + at], 1, places_[at]);
    waiting_ = 0;
  }

  // It reads a little on either side of the rows.
  HWY_INLINE void widen_rows(const TileRow* from, u32 rows, Place place) const {
    const auto [list, group, first] = place;
    constexpr hn::Rebind<u8, hn::ScalableTag<u32>> narrow;
    Words any = hn::Zero(words);
    u32 start = 0;  // of the probing's columns
    for (const Probing& probing : probings_) {
      const u32 begin = std::max(start, first) - start;
      const u32 end = std::clamp(first + block_groups, start, start + probing.groups) - start;
      const size_t pitch = probing.pitch;
      u32* const plane = probing.counts[list];
      // Whole vectors of the plane, which may reach past the block on either side.
      for (u32 at = begin / vector_words * vector_words; at < end && begin < end && plane != nullptr;
           at += vector_words) {
        const auto within = hn::AndNot(hn::FirstN(words, std::max(begin, at) - at), hn::FirstN(words, end - at));
        const u8* counts = reinterpret_cast<const u8*>(from) + (static_cast<std::ptrdiff_t>(start + at) - first);
        u32* out = plane + group * pitch + at;
        for (u32 row = 0; row < rows; ++row, counts += sizeof(TileRow), out += pitch) {
          const Words more = hn::IfThenElseZero(within, hn::PromoteTo(words, hn::LoadU(narrow, counts)));
          const Words sum = hn::Add(hn::Load(words, out), more);
          hn::Store(sum, words, out);
          any = hn::Or(any, sum);
        }
      }
      start += probing.groups;
    }
    if (!hn::AllTrue(words, hn::Eq(hn::ShiftRight<31>(any), hn::Zero(words)))) require_room(~0U);
  }

  std::span<const Probing> probings_;
  u32 tiled_groups_;
  u32 list_groups_;
  u32 columns_ = 0;
  TileRow* rows_;
  std::array<Place, 16> places_{};
  size_t waiting_ = 0;
  std::array<TileRow, 1 + 16 + 1> waiting_rows_{};
};

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
