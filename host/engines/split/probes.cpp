#include "host/engines/split/probes.hpp"

#include "host/engines/split/placements.hpp"

namespace queens::split {

Probes::Probes(const ListKey& key, Counting counting)
    : rows(key.quarter_rows()),
      window_start(busiest_window(rows, key.family->width)),
      pieces(rows.queens <= 6   ? 2
             : rows.queens <= 8 ? 3
                                : most_pieces) {
  // The shortest piece comes first, where a code of three has only eight bits.
  std::array<std::vector<u16>, most_pieces> numbers;
  for (int piece = 0; piece < pieces; ++piece) {
    Table& table = tables[piece];
    table.first_queen = rows.queens * piece / pieces;
    table.queens = rows.queens * (piece + 1) / pieces - table.first_queen;
    numbers[piece].resize(size_t{1} << 4 * table.queens);
    const LineSet all = low_bits(key.family->width);
    const auto add = [&](DiagonalSet diagonals, ColumnCode code, LineSet left) {
      const auto columns = static_cast<u32>(code >> 4 * table.first_queen);
      numbers[piece][columns] = static_cast<u16>(table.columns.size());
      table.masks.push_back(window(diagonals, window_start));
      table.recipes.push_back(static_cast<u32>(table.columns.size()) << 16 | columns);
      table.columns.push_back(static_cast<u16>(all ^ left));
    };
    for_each_placement(rows, table.first_queen, table.first_queen + table.queens, all, 0, add);
    table.masks.resize(table.columns.size() + list_padding);
    table.recipes.resize(table.columns.size() + list_padding);
  }

  const auto number = [&](ColumnCode code, int piece) -> u16 {
    return numbers[piece][code >> 4 * tables[piece].first_queen & (numbers[piece].size() - 1)];
  };
  PlacementLister lister(key);
  const size_t markers = counting == Counting::by_hit ? 0 : markers_per_group;
  for (u32 group = 0; group < key.groups; ++group) {
    const auto placements = lister.list(group);
    size_t at = masks.size();
    masks.resize(at + placements.size() + markers, 0);
    codes.resize(masks.size(), marker_code(pieces));
    if (pieces == most_pieces) high_codes.resize(masks.size());
    for (const auto [diagonals, code] : placements) {
      masks[at] = window(diagonals, window_start);
      codes[at] = pieces == 3 ? pack(number(code, 0), number(code, 1), number(code, 2))
                              : pack(number(code, 0), number(code, 1));
      if (pieces == most_pieces) high_codes[at] = pack(number(code, 2), number(code, 3));
      ++at;
    }
    group_ends.push_back(static_cast<u32>(masks.size()));
  }
  for (std::vector<u32>* list : {&masks, &codes, &high_codes}) {
    list->resize(list->size() + list_padding);
    list->shrink_to_fit();
  }
}

size_t Probes::bytes() const {
  size_t total = (masks.size() + codes.size() + high_codes.size() + group_ends.size()) * sizeof(u32);
  for (const Table& table : tables) total += 3 * table.masks.capacity() * sizeof(u32);
  return total;
}

}  // namespace queens::split
