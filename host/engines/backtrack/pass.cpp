// The finisher's inner loop: advance() from common/backtrack.hpp, on a vector of nodes.
#include <algorithm>

#include "host/engines/backtrack/stacks.hpp"
#include "host/model/assert.hpp"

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

template <int distance>
HWY_INLINE Vector to_either_side(Vector squares) {
  return hn::ShiftLeft<distance>(squares) | hn::ShiftRight<distance>(squares);
}

// A float's exponent is the index of its only bit, even where bit 31 makes it negative.
HWY_INLINE Vector index_of(Vector bit) {
  const auto as_float = hn::ConvertTo(hn::RebindToFloat<Words>(), hn::BitCast(hn::RebindToSigned<Words>(), bit));
  return (hn::ShiftRight<23>(hn::BitCast(words, as_float)) + hn::Set(words, 1)) & hn::Set(words, 31);
}

// The squares of one row that each of three lines joins to a set of squares on another row.
struct Joined {
  Vector column;
  Vector rightward;
  Vector leftward;

  // How many of the three reach each of `squares`, as two bits.
  HWY_INLINE Vector ones(Vector squares) const { return hn::Xor3(column, rightward, leftward) & squares; }
  HWY_INLINE Vector twos(Vector squares) const {
    return hn::OrAnd(column & rightward, column | rightward, leftward) & squares;
  }
  // The pairs that clash.
  HWY_INLINE Vector pairs(Vector squares) const {
    return hn::PopulationCount(ones(squares)) + hn::ShiftLeft<1>(hn::PopulationCount(twos(squares)));
  }
};

// The triples in which one of `squares` clashes with both the others.
HWY_INLINE Vector forks(Vector squares, const Joined& one, const Joined& other) {
  const Vector mixed = hn::PopulationCount(one.ones(squares) & other.twos(squares)) +
                       hn::PopulationCount(one.twos(squares) & other.ones(squares));
  return hn::PopulationCount(one.ones(squares) & other.ones(squares)) + hn::ShiftLeft<1>(mixed) +
         hn::ShiftLeft<2>(hn::PopulationCount(one.twos(squares) & other.twos(squares)));
}

// The ways to put a queen on each of three rows of a flat board, by inclusion and exclusion over the pairs that clash.
// `upper` and `lower` are the distances between the rows.
HWY_INLINE Vector peaceful_triples(Vector top, Vector middle, Vector bottom, int upper, int lower, Vector rightward) {
  const auto from_above = [&](Vector squares, int distance) HWY_ATTR {
    return Joined{squares, hn::ShiftLeftSame(squares & rightward, distance), hn::ShiftRightSame(squares, distance)};
  };
  const auto from_below = [&](Vector squares, int distance) HWY_ATTR {
    return Joined{squares, hn::ShiftRightSame(squares & rightward, distance), hn::ShiftLeftSame(squares, distance)};
  };
  const Joined middle_on_top = from_below(middle, upper);
  const Joined bottom_on_top = from_below(bottom, upper + lower);
  const Joined top_on_bottom = from_above(top, upper + lower);
  const Joined middle_on_bottom = from_above(middle, lower);
  const Vector middles = hn::PopulationCount(middle);
  const Vector bottoms = hn::PopulationCount(bottom);
  Vector total = hn::PopulationCount(top) * (middles * bottoms - middle_on_bottom.pairs(bottom)) -
                 middle_on_top.pairs(top) * bottoms - bottom_on_top.pairs(top) * middles +
                 forks(top, middle_on_top, bottom_on_top) + forks(bottom, top_on_bottom, middle_on_bottom);

  // Forks at the middle count unless their ends clash too: on one line, or in one column past two equal gaps.
  const Joined above = from_above(top, upper);
  const Joined below = from_below(bottom, lower);
  const auto through = [&](Vector one, Vector other) HWY_ATTR { return hn::PopulationCount(one & other & middle); };
  total = total + through(above.column, below.rightward) + through(above.column, below.leftward) +
          through(above.rightward, below.column) + through(above.leftward, below.column);
  if (upper == lower) return total;
  return total + through(above.rightward, below.leftward) + through(above.leftward, below.rightward);
}

// The formula costs several nodes, and more without an instruction for population counts. So the last three levels must
// have a few squares each.
constexpr int least_spare_for_formula = HWY_TARGET <= HWY_AVX3_DL ? 2 : 4;

// What a pass makes of its children.
enum class Children {
  stacked,
  on_last_level,        // where each safe square is a solution
  on_last_three_levels  // whose solutions are counted by formula
};

template <bool torus, bool leaps, bool with_paths, Children fate>
HWY_INLINE void expand(Finisher::Stacks& stacks, int level) {
  constexpr bool last = fate == Children::on_last_level;
  constexpr std::size_t fields = with_paths ? field_count : path_low;
  Stack& parents = stacks.at[level];
  Stack& children = stacks.at[level + 1];
  const int wrap = static_cast<int>(stacks.layout->moves.wrap);
  const Vector moves_right = hn::Set(words, stacks.layout->moves.rightward);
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
    const Vector choices = leaps ? hn::AndNot(parent[columns], parent[untried]) : parent[untried];
    const Vector queen = choices & (zero - choices);
    parent[untried] = parent[untried] ^ queen;

    Vector child[field_count];
    const Vector right = hn::OrAnd(parent[rightward], queen, moves_right);
    const Vector left = parent[leftward] | queen;
    child[columns] = parent[columns] | queen;
    child[rightward] = slide_right<torus>(right, next.distance, wrap);
    child[leftward] = slide_left<torus>(left, next.distance, wrap);
    child[untried] = hn::AndNot(child[columns] | child[rightward] | child[leftward], hn::Set(words, next.allowed));
    const Vector one_above = leaps && next.distance == 1 ? queen : zero;
    if (leaps && next.distance <= 2) {
      const Vector two_above = next.distance == 1 ? parent[untried] & parent[columns] : queen;
      child[untried] = hn::AndNot(to_either_side<2>(one_above) | to_either_side<1>(two_above), child[untried]);
    }
    const auto safe_on = [&](Level row) HWY_ATTR {
      Vector attacked =
          child[columns] | slide_right<torus>(right, row.distance, wrap) | slide_left<torus>(left, row.distance, wrap);
      if (leaps && row.distance == 2) attacked = attacked | to_either_side<1>(queen);
      return hn::AndNot(attacked, hn::Set(words, row.allowed));
    };
    if constexpr (with_paths) {
      child[path_low] = hn::ShiftLeft<path_bits>(parent[path_low]) | index_of(queen);
      child[path_high] = hn::ShiftLeft<path_bits>(parent[path_high]) | hn::ShiftRight<32 - path_bits>(parent[path_low]);
    }

    const Packer unfinished(choices != queen);
    HWY_UNROLL(6)
    for (std::size_t field = 0; field < fields; ++field) unfinished.store(parent[field], &parents.fields[field][kept]);
    kept += unfinished.count;

    if constexpr (fate == Children::on_last_three_levels) {
      solutions = solutions + peaceful_triples(child[untried], safe_on(later[0]), safe_on(later[1]),
                                               later[0].distance - next.distance, later[1].distance - later[0].distance,
                                               moves_right);
    } else if constexpr (last && !with_paths) {
      solutions = solutions + hn::PopulationCount(child[untried]);
    } else {
      Mask dead = child[untried] == zero;
      if constexpr (!last) {
        for (const Level row : later) dead = hn::Or(dead, safe_on(row) == zero);
      }
      child[untried] = child[untried] | one_above;
      const Packer alive(hn::Not(dead));
      HWY_UNROLL(6)
      for (std::size_t field = last ? path_low : columns; field < fields; ++field) {
        alive.store(child[field], &children.fields[field][born]);
      }
      born += alive.count;
    }
  }
  parents.size = kept;

  if constexpr (fate == Children::stacked) {
    children.size = born;
  } else if constexpr (with_paths) {
    const Path wanted = low_bits64(path_bits * stacks.path_levels);
    for (std::size_t at = 0; at < born; ++at) {
      stacks.paths->push_back((Path{children.fields[path_high][at]} << 32 | children.fields[path_low][at]) & wanted);
    }
  } else {
    stacks.solutions += hn::GetLane(hn::SumOfLanes(words, solutions));
  }
}

template <bool torus, bool leaps, bool with_paths>
void pass(Finisher::Stacks& stacks, int level) {
  const int below = stacks.layout->depth - 1 - level;
  if constexpr (!torus && !leaps && !with_paths) {
    if (below == 3 && stacks.spare_columns >= least_spare_for_formula)
      return expand<torus, leaps, with_paths, Children::on_last_three_levels>(stacks, level);
  }
  if (below == 1) return expand<torus, leaps, with_paths, Children::on_last_level>(stacks, level);
  if (with_paths && below <= stacks.path_levels)
    return expand<torus, leaps, with_paths, Children::stacked>(stacks, level);
  expand<torus, leaps, false, Children::stacked>(stacks, level);
}

}  // namespace

Finisher::Stacks::Pass choose_pass(Moves moves, bool with_paths) {
  QUEENS_ASSERT(!moves.leaps || (moves.wrap == 0 && !with_paths));
  if (moves.leaps) return pass<false, true, false>;
  if (with_paths) return moves.wrap != 0 ? pass<true, false, true> : pass<false, false, true>;
  return moves.wrap != 0 ? pass<true, false, false> : pass<false, false, false>;
}

}  // namespace queens::backtrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::backtrack {

HWY_EXPORT(choose_pass);

Finisher::Stacks::Pass best_pass(Moves moves, bool with_paths) {
  return HWY_DYNAMIC_DISPATCH(choose_pass)(moves, with_paths);
}

}  // namespace queens::backtrack
#endif
