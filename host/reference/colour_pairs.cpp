#include "host/reference/colour_pairs.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace queens::reference {
namespace {

struct Entry {
  std::uint64_t rising = 0;
  std::uint64_t falling = 0;
  std::size_t choice = 0;
};

void place(const SquareSet& allowed, std::uint32_t rows, std::uint32_t columns, Entry so_far,
           std::vector<Entry>& list) {
  if (rows == 0) return list.push_back(so_far);
  const int row = std::countr_zero(rows);
  for (std::uint32_t open = columns & allowed.rows[row]; open != 0; open &= open - 1) {
    const int column = std::countr_zero(open);
    const std::uint64_t rising = std::uint64_t{1} << (row + column);
    const std::uint64_t falling = std::uint64_t{1} << (row - column + 31);
    if ((so_far.rising & rising) != 0 || (so_far.falling & falling) != 0) continue;
    place(allowed, rows & (rows - 1), columns ^ 1U << column,
          {so_far.rising | rising, so_far.falling | falling, so_far.choice}, list);
  }
}

std::vector<Entry> list_quarter(const SquareSet& allowed, const QuarterChoices& quarter) {
  std::vector<Entry> list;
  for (std::size_t i = 0; i < quarter.columns.size(); ++i)
    place(allowed, quarter.rows, quarter.columns[i], {0, 0, i}, list);
  return list;
}

struct PairCounter {
  std::vector<std::vector<std::uint64_t>> counts;
  const std::function<bool()>& cancelled;

  // Testing every pair would take days at N = 28. Two placements that both use a diagonal cannot fit, so long lists are
  // first parted by one diagonal after another.
  void count(std::span<Entry> firsts, std::span<Entry> seconds) {
    if (firsts.empty() || seconds.empty() || (firsts.size() > 1000 && cancelled())) return;
    const Entry diagonal = firsts.size() * seconds.size() > 256 ? busy_diagonal(firsts, seconds) : Entry{};
    if (diagonal.rising == 0 && diagonal.falling == 0) {
      for (const Entry& a : firsts) {
        for (const Entry& b : seconds) {
          if (!clash(a, b)) ++counts[a.choice][b.choice];
        }
      }
      return;
    }
    const auto uses = [&](const Entry& entry) { return clash(entry, diagonal); };
    const std::span<Entry> first_others = std::ranges::partition(firsts, uses);
    const std::span<Entry> second_others = std::ranges::partition(seconds, uses);
    count(firsts.first(firsts.size() - first_others.size()), second_others);
    count(first_others, seconds.first(seconds.size() - second_others.size()));
    count(first_others, second_others);
  }

  static bool clash(const Entry& a, const Entry& b) { return ((a.rising & b.rising) | (a.falling & b.falling)) != 0; }

  // A diagonal on which some sampled pair clashes, if there is one.
  static Entry busy_diagonal(std::span<const Entry> firsts, std::span<const Entry> seconds) {
    for (std::size_t i = 0; i < 8; ++i) {
      const Entry& a = firsts[firsts.size() * i / 8];
      const Entry& b = seconds[seconds.size() * i / 8];
      if (const std::uint64_t both = a.rising & b.rising; both != 0) return {std::bit_floor(both), 0};
      if (const std::uint64_t both = a.falling & b.falling; both != 0) return {0, std::bit_floor(both)};
    }
    return {};
  }
};

}  // namespace

std::vector<std::vector<std::uint64_t>> count_colour(const SquareSet& allowed, const QuarterChoices& first,
                                                     const QuarterChoices& second,
                                                     const std::function<bool()>& cancelled) {
  std::vector<Entry> firsts = list_quarter(allowed, first);
  std::vector<Entry> seconds = list_quarter(allowed, second);
  PairCounter counter{{first.columns.size(), std::vector<std::uint64_t>(second.columns.size())}, cancelled};
  counter.count(firsts, seconds);
  return std::move(counter.counts);
}

}  // namespace queens::reference
