// The finisher's inner loop: advance() from common/backtrack.hpp, on a vector of nodes.
#include <algorithm>

#include "host/engines/backtrack/stacks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/backtrack/pass.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::backtrack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<u32, most_lanes>;
using Vector = hn::Vec<Words>;
using Mask = hn::Mask<Words>;
constexpr Words words;
constexpr std::size_t lanes = hn::MaxLanes(words);

// Packs the lanes of several vectors under one mask.
class Packer {
 public:
#if HWY_TARGET <= HWY_AVX3 || HWY_TARGET == HWY_SCALAR
  HWY_INLINE explicit Packer(Mask keep) : count(hn::CountTrue(words, keep)), keep_(keep) {}
  // Not CompressStore, which is microcoded on Zen 4.
  HWY_INLINE void store(Vector vector, u32* to) const { hn::StoreU(hn::Compress(vector, keep_), words, to); }

  std::size_t count;

 private:
  Mask keep_;
#else
  // Without a compress instruction, one look-up serves all the vectors.
  HWY_INLINE explicit Packer(Mask keep) {
    alignas(64) static constexpr auto orders = [] {
      std::array<std::array<u32, lanes>, 1 << lanes> table{};
      for (u32 bits = 0; bits < table.size(); ++bits) {
        for (u32 rest = bits, to = 0; rest != 0; rest &= rest - 1) table[bits][to++] = std::countr_zero(rest);
      }
      return table;
    }();
    u8 bits[8];
    hn::StoreMaskBits(words, keep, bits);
    count = std::popcount(u32{bits[0]});
    order_ = hn::SetTableIndices(words, orders[bits[0]].data());
  }
  HWY_INLINE void store(Vector vector, u32* to) const { hn::StoreU(hn::TableLookupLanes(vector, order_), words, to); }

  std::size_t count;

 private:
  decltype(hn::IndicesFromVec(words, Vector())) order_;
#endif
};

template <bool torus>
HWY_INLINE Vector slide_right(Vector lines, int distance, int wrap) {
  const Vector slid = hn::ShiftLeftSame(lines, distance);
  return torus ? (slid | hn::ShiftRightSame(lines, wrap - distance)) & hn::Set(words, low_bits(wrap)) : slid;
}

template <bool torus>
HWY_INLINE Vector slide_left(Vector lines, int distance, int wrap) {
  return torus ? slide_right<true>(lines, wrap - distance, wrap) : hn::ShiftRightSame(lines, distance);
}

// A float's exponent is the index of its only bit, even where bit 31 makes it negative.
HWY_INLINE Vector index_of(Vector bit) {
  const auto as_float = hn::ConvertTo(hn::RebindToFloat<Words>(), hn::BitCast(hn::RebindToSigned<Words>(), bit));
  return (hn::ShiftRight<23>(hn::BitCast(words, as_float)) + hn::Set(words, 1)) & hn::Set(words, 31);
}

// With `last`, the children are on the last level, where each safe square is a solution.
template <bool torus, bool with_paths, bool last>
HWY_INLINE void expand(Finisher::Stacks& stacks, int level) {
  constexpr std::size_t fields = with_paths ? field_count : path_low;
  Stack& parents = stacks.at[level];
  Stack& children = stacks.at[level + 1];
  const int wrap = static_cast<int>(stacks.layout->wrap);
  const Level next = stacks.layout->ahead(level, 1);
  // Looking two rows further drops a third of the nodes, for less than it costs to pack them.
  const std::array<Level, 2> later = {stacks.layout->ahead(level, 2), stacks.layout->ahead(level, 3)};
  const Vector zero = hn::Zero(words);

  // The lanes past the end get nodes with no square to try and no column free.
  const std::size_t end = parents.size;
  for (std::size_t field = 0; field < fields; ++field) {
    hn::StoreU(field == columns ? hn::Not(zero) : zero, words, &parents.fields[field][end]);
  }
  std::size_t kept = end - std::min(end, batch);
  std::size_t born = children.size;
  Vector solutions = zero;
  for (std::size_t at = kept; at < end; at += lanes) {
    Vector parent[field_count];
    HWY_UNROLL(6)
    for (std::size_t field = 0; field < fields; ++field) parent[field] = hn::LoadU(words, &parents.fields[field][at]);
    const Vector queen = parent[untried] & (zero - parent[untried]);
    parent[untried] = parent[untried] ^ queen;

    Vector child[field_count];
    const Vector right = parent[rightward] | queen;
    const Vector left = parent[leftward] | queen;
    child[columns] = parent[columns] | queen;
    child[rightward] = slide_right<torus>(right, next.distance, wrap);
    child[leftward] = slide_left<torus>(left, next.distance, wrap);
    child[untried] = hn::AndNot(child[columns] | child[rightward] | child[leftward], hn::Set(words, next.allowed));
    if constexpr (with_paths) {
      child[path_low] = hn::ShiftLeft<path_bits>(parent[path_low]) | index_of(queen);
      child[path_high] = hn::ShiftLeft<path_bits>(parent[path_high]) | hn::ShiftRight<32 - path_bits>(parent[path_low]);
    }

    const Packer unfinished(parent[untried] != zero);
    HWY_UNROLL(6)
    for (std::size_t field = 0; field < fields; ++field) unfinished.store(parent[field], &parents.fields[field][kept]);
    kept += unfinished.count;

    if constexpr (last && !with_paths) {
      solutions = solutions + hn::PopulationCount(child[untried]);
    } else {
      Mask dead = child[untried] == zero;
      if constexpr (!last) {
        for (const Level row : later) {
          const Vector attacked = child[columns] | slide_right<torus>(right, row.distance, wrap) |
                                  slide_left<torus>(left, row.distance, wrap);
          dead = hn::Or(dead, hn::AndNot(attacked, hn::Set(words, row.allowed)) == zero);
        }
      }
      const Packer alive(hn::Not(dead));
      HWY_UNROLL(6)
      for (std::size_t field = last ? path_low : columns; field < fields; ++field) {
        alive.store(child[field], &children.fields[field][born]);
      }
      born += alive.count;
    }
  }
  parents.size = kept;

  if constexpr (!last) {
    children.size = born;
  } else if constexpr (with_paths) {
    for (std::size_t at = 0; at < born; ++at) {
      stacks.paths->push_back(Path{children.fields[path_high][at]} << 32 | children.fields[path_low][at]);
    }
  } else {
    stacks.solutions += hn::GetLane(hn::SumOfLanes(words, solutions));
  }
}

template <bool torus, bool with_paths>
void pass(Finisher::Stacks& stacks, int level) {
  if (level + 2 == stacks.layout->depth) {
    expand<torus, with_paths, true>(stacks, level);
  } else {
    expand<torus, with_paths, false>(stacks, level);
  }
}

}  // namespace

Finisher::Stacks::Pass choose_pass(bool torus, bool with_paths) {
  if (with_paths) return torus ? pass<true, true> : pass<false, true>;
  return torus ? pass<true, false> : pass<false, false>;
}

}  // namespace queens::backtrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::backtrack {

HWY_EXPORT(choose_pass);

Finisher::Stacks::Pass best_pass(bool torus, bool with_paths) {
  return HWY_DYNAMIC_DISPATCH(choose_pass)(torus, with_paths);
}

}  // namespace queens::backtrack
#endif
