#include "host/engines/split/probes.hpp"

#include "host/engines/split/placements.hpp"
#include "host/model/assert.hpp"

namespace queens::split {

Probes::Probes(const ListKey& key, Counting how)
    : counting(how),
      rows(key.quarter_rows()),
      window_start(busiest_window(rows, key.family->width)),
      pieces(std::max(divide_up(rows.queens, 2), how == Counting::by_hit ? code_pieces : 2)) {
  ColumnCode spares = 0;
  for (int queen = rows.queens; queen < 2 * pieces; ++queen)
    spares |= static_cast<ColumnCode>(spare_column(queen)) << 4 * queen;

  const bool by_hit = counting == Counting::by_hit;
  QUEENS_ASSERT(key.groups <= 1 << 16 && (by_hit || pieces <= most_plane_pieces));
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
    for (u32 left = by_hit ? 0 : markers_per_group; left > 0; --left) {
      *window_at++ = 0;
      *code_at++ = marker(left);
    }
    if (by_hit || pieces > code_pieces) {
      u32* extra_at = extras.make_room(end, count) + count;
      for (const auto [diagonals, code] : placements)
        *extra_at++ = static_cast<u32>((code | spares) >> 32) | group << 16;
      std::fill(extra_at, &extras[end], 0);
    }
    group_ends.push_back(static_cast<u32>(count = end));
  }
  for (Buffer<u32>* const list : {&windows, &codes, &extras}) list->shrink(count);
}

}  // namespace queens::split
