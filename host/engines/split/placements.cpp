#include "host/engines/split/placements.hpp"

#include <numeric>

namespace queens::split {

PlacementLister::Half::Half(const QuarterRows& rows, int first, int end, int width)
    : queens(end - first), starts((size_t{1} << width) + 2) {
  const LineSet all = low_bits(width);
  std::vector<std::pair<LineSet, QuarterPlacement>> unsorted;
  unsorted.reserve(starts.size());
  for_each_placement(rows, first, end, all, 0, [&](DiagonalSet diagonals, ColumnCode code, LineSet left) {
    unsorted.push_back({all ^ left, {diagonals, code}});
    ++starts[(all ^ left) + 2];
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  placements.resize(unsorted.size());
  for (const auto& [columns, placement] : unsorted) placements[starts[columns + 1]++] = placement;
}

PlacementLister::PlacementLister(const QuarterRows& rows, int width)
    : upper_(rows, 0, rows.queens / 2, width), lower_(rows, rows.queens / 2, rows.queens, width) {}

std::span<const QuarterPlacement> PlacementLister::list(LineSet columns) {
  count_ = 0;
  pair_up(0, columns, columns, upper_.queens);
  return {found_.data(), count_};
}

// Moves `wanted` more of the undecided columns to the upper half, in every way.
void PlacementLister::pair_up(LineSet upper, LineSet lower, LineSet undecided, int wanted) {
  if (wanted > 0) {
    while (count_bits(undecided) >= wanted) {
      const LineSet column = lowest_bit(undecided);
      undecided ^= column;
      pair_up(upper | column, lower ^ column, undecided, wanted - 1);
    }
    return;
  }
  const auto uppers = upper_.on(upper);
  const auto lowers = lower_.on(lower);
  if (found_.size() < count_ + uppers.size() * lowers.size())
    found_.resize(2 * count_ + uppers.size() * lowers.size() + 64);
  QuarterPlacement* out = found_.data() + count_;
  for (const QuarterPlacement above : uppers) {
    for (const QuarterPlacement below : lowers) {
      *out = {above.diagonals | below.diagonals, above.columns | below.columns};
      out += (above.diagonals & below.diagonals) == 0 ? 1 : 0;
    }
  }
  count_ = out - found_.data();
}

}  // namespace queens::split
