#include "host/engines/semi/quarters.hpp"

#include <algorithm>
#include <utility>

namespace queens::semi {

Quarters::Quarters(const Puzzle& puzzle) : side_(puzzle.size.rows), usable_(puzzle.usable()), sets_(side_ + 1) {
  for (u32 set = 0; set <= low_bits(side_); ++set) {
    ranks_.push_back(static_cast<u32>(sets_[count_bits(set)].size()));
    sets_[count_bits(set)].push_back(set);
  }
}

std::span<const u32> Quarters::sets(int size, int width) const {
  return {sets_[size].begin(), std::ranges::upper_bound(sets_[size], low_bits(width))};
}

// A row at a time. Placements with the same lines are merged as they arise, through a tally by diagonals.
Lists Quarters::list(int row_parity, u32 rows, int column_parity) const {
  std::vector<std::vector<Placements>> lists{{{0, 1}}};
  std::vector<u32> tally;
  for (int size = 1; rows != 0; rows &= rows - 1, ++size) {
    const int row = 2 * lowest_index(rows) + row_parity;
    tally.resize(sets_[size].size());
    std::vector<std::vector<Placements>> longer;
    for (const u32 columns : sets(size, lines(column_parity))) {
      std::vector<Placements>& merged = longer.emplace_back();
      for (u32 rest = columns; rest != 0; rest &= rest - 1) {
        const int column = 2 * lowest_index(rest) + column_parity;
        if (!usable_.contains({row, column})) continue;
        const u32 diagonal = u32{1} << (row + column) / 2;
        for (const auto [diagonals, ways] : lists[ranks_[columns ^ lowest_bit(rest)]]) {
          if ((diagonals & diagonal) != 0) continue;
          u32& sum = tally[ranks_[diagonals | diagonal]];
          if (sum == 0) merged.push_back({diagonals | diagonal});
          sum += ways;
        }
      }
      for (auto& [diagonals, ways] : merged) ways = std::exchange(tally[ranks_[diagonals]], 0);
    }
    lists = std::move(longer);
  }
  Lists found{std::move(lists)};
  for (const std::vector<Placements>& each : found.by_columns) {
    u64 ways = 0;
    for (const Placements placements : each) ways += placements.ways;
    found.most_ways = std::max(found.most_ways, ways);
  }
  return found;
}

std::shared_ptr<const Lists> Quarters::on_even_rows(u32 rows, int column_parity) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = kept_.find({rows, column_parity}); known != kept_.end()) return known->second;
  }
  const auto lists = std::make_shared<Lists>(list(0, rows, column_parity));
  u64 bytes = 0;
  for (std::vector<Placements>& each : lists->by_columns) {
    for (Placements& placements : each) placements.diagonals = ranks_[placements.diagonals];
    each.shrink_to_fit();
    bytes += sizeof(std::vector<Placements>) + each.size() * sizeof(Placements);
  }
  const std::lock_guard lock(mutex_);
  if (bytes <= spare_bytes_ && kept_.try_emplace({rows, column_parity}, lists).second) spare_bytes_ -= bytes;
  return lists;
}

}  // namespace queens::semi
