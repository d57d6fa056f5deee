#include "host/engines/split/probes.hpp"

#include <cstdlib>

#include "host/engines/split/placements.hpp"

namespace queens::split {
namespace {

// Counting by hit first tries a probe's code alone, so that gets the rows that are likeliest to clash.
QuarterRows middle_rows_first(const ListKey& key) {
  QuarterRows rows = key.quarter_rows();
  if (rows.queens <= 2 * code_pieces) return rows;
  const int twice_middle = rows.row[0] + rows.row[rows.queens - 1];
  std::ranges::stable_sort(std::span(rows.row).first(rows.queens), {},
                           [&](int row) { return std::abs(2 * row - twice_middle); });
  for (int queen = 0; queen < rows.queens; ++queen) rows.allowed[queen] = key.family->allowed[rows.row[queen]];
  return rows;
}

}  // namespace

Probes::Probes(const ListKey& key, Counting how)
    : counting(how),
      rows(middle_rows_first(key)),
      window_start(busiest_window(rows, key.family->width)),
      pieces(std::max(divide_up(rows.queens, 2), how == Counting::by_hit ? code_pieces : 2)) {
  ColumnCode spares = 0;
  for (int queen = rows.queens; queen < 2 * pieces; ++queen)
    spares |= static_cast<ColumnCode>(spare_column(queen)) << 4 * queen;

  const bool by_hit = counting == Counting::by_hit;
  PlacementLister lister(rows, key.family->width);
  size_t count = 0;
  for (u32 group = 0; group < key.groups; ++group) {
    const auto placements = lister.list(key.family->sets[key.first + group]);
    const size_t end = count + placements.size() + (by_hit ? 0 : markers_per_group);
    u32* window_at = windows.make_room(end, count) + count;
    u32* code_at = codes.make_room(end, count) + count;
    for (const auto [diagonals, code] : placements) {
      *window_at++ = window(diagonals, window_start);
      *code_at++ = static_cast<u32>(code | spares);
    }
    if (by_hit) {
      u32* extra_at = extras.make_room(end, count) + count;
      for (const auto [diagonals, code] : placements)
        *extra_at++ = static_cast<u32>((code | spares) >> 32) | group << 16;
    } else {
      for (u32 left = markers_per_group; left > 0; --left) {
        *window_at++ = 0;
        *code_at++ = marker(left);
      }
    }
    group_ends.push_back(static_cast<u32>(count = end));
  }
  for (Buffer<u32>* const list : {&windows, &codes, &extras}) list->shrink(count);
}

}  // namespace queens::split
