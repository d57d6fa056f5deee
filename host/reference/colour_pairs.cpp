// Testing every pair of placements would take days at N = 28, so this does two simple things first. Two placements that
// both use a diagonal cannot fit, so one quarter's list is parted by one diagonal after another. And a short stretch of
// that list is tested all at once, with a bit for each placement.
#include "host/reference/colour_pairs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <span>

namespace queens::reference {
namespace {

// A colour's diagonals are two apart, so each direction takes 32 bits.
constexpr std::uint64_t diagonals_of(int row, int column) {
  return std::uint64_t{1} << (row + column) / 2 | std::uint64_t{1} << (32 + (row - column + 31) / 2);
}

struct Entry {
  std::uint64_t diagonals = 0;
  std::uint32_t choice = 0;
};

void place(const SquareSet& allowed, std::uint32_t rows, std::uint32_t columns, Entry so_far,
           std::vector<Entry>& list) {
  if (rows == 0) return list.push_back(so_far);
  const int row = std::countr_zero(rows);
  for (std::uint32_t open = columns & allowed.rows[row]; open != 0; open &= open - 1) {
    const int column = std::countr_zero(open);
    if ((so_far.diagonals & diagonals_of(row, column)) != 0) continue;
    place(allowed, rows & (rows - 1), columns ^ 1U << column,
          {so_far.diagonals | diagonals_of(row, column), so_far.choice}, list);
  }
}

std::vector<Entry> list_quarter(const SquareSet& allowed, const QuarterChoices& quarter,
                                const std::function<bool()>& cancelled) {
  std::vector<Entry> list;
  for (std::uint32_t i = 0; i < quarter.columns.size() && !cancelled(); ++i)
    place(allowed, quarter.rows, quarter.columns[i], {0, i}, list);
  return list;
}

class PairCounter {
 public:
  PairCounter(std::size_t long_choices, std::size_t short_choices, const std::function<bool()>& cancelled)
      : counts(short_choices, std::vector<std::uint64_t>(long_choices)), cancelled_(cancelled) {}

  // No pair can clash on the diagonals that are `done`.
  void count(std::span<Entry> longs, std::span<const Entry> shorts, std::uint64_t done = 0, std::size_t depth = 0) {
    if (longs.empty() || shorts.empty() || cancelled_()) return;
    const std::uint64_t diagonal = longs.size() > stretch ? busiest_diagonal(longs, shorts, done) : 0;
    if (diagonal == 0) {
      for (std::size_t at = 0; at < longs.size(); at += stretch)
        count_stretch(longs.subspan(at, std::min(stretch, longs.size() - at)), shorts);
      return;
    }
    const auto uses = [&](const Entry& entry) { return (entry.diagonals & diagonal) != 0; };
    const std::span<Entry> others = std::ranges::partition(longs, uses);
    if (spared_.size() == depth) spared_.emplace_back();
    std::vector<Entry>& spared = spared_[depth];
    spared.resize(std::max(spared.size(), shorts.size()));
    std::size_t kept = 0;
    for (const Entry& entry : shorts) {
      spared[kept] = entry;
      kept += uses(entry) ? 0 : 1;
    }
    count(longs.first(longs.size() - others.size()), std::span(spared).first(kept), done | diagonal, depth + 1);
    count(others, shorts, done | diagonal, depth);
  }

  ColourCounts counts;  // by the short list's choice first

 private:
  static constexpr std::size_t stretch = 256;
  using Bits = std::array<std::uint64_t, stretch / 64>;

  // The one on which the most pairs of a sample clash, if any do.
  static std::uint64_t busiest_diagonal(std::span<const Entry> longs, std::span<const Entry> shorts,
                                        std::uint64_t done) {
    const auto users = [&](std::span<const Entry> list) {
      std::array<int, 64> sum{};
      for (std::size_t i = 0; i < 64; ++i) {
        for (std::uint64_t rest = list[list.size() * i / 64].diagonals & ~done; rest != 0; rest &= rest - 1)
          ++sum[std::countr_zero(rest)];
      }
      return sum;
    };
    std::array<int, 64> clashes = users(longs);
    std::ranges::transform(clashes, users(shorts), clashes.begin(), std::multiplies());
    const auto most = std::ranges::max_element(clashes);
    return *most == 0 ? 0 : std::uint64_t{1} << (most - clashes.begin());
  }

  void count_stretch(std::span<const Entry> longs, std::span<const Entry> shorts) {
    // free_of[b][x] has the placements that avoid the diagonals x of byte b.
    Bits all{};
    std::array<Bits, 64> users{};
    for (std::size_t at = 0; at < longs.size(); ++at) {
      all[at / 64] |= std::uint64_t{1} << at % 64;
      for (std::uint64_t rest = longs[at].diagonals; rest != 0; rest &= rest - 1)
        users[std::countr_zero(rest)][at / 64] |= std::uint64_t{1} << at % 64;
    }
    for (int byte = 0; byte < 8; ++byte) {
      free_of_[byte][0] = all;
      for (unsigned x = 1; x < 256; ++x) {
        const Bits& used = users[8 * byte + std::countr_zero(x)];
        const Bits rest = free_of_[byte][x & (x - 1)];
        for (std::size_t word = 0; word < all.size(); ++word) free_of_[byte][x][word] = rest[word] & ~used[word];
      }
    }
    for (const Entry& entry : shorts) {
      Bits fitting = all;
      for (int byte = 0; byte < 8; ++byte) {
        const Bits& free = free_of_[byte][entry.diagonals >> 8 * byte & 255];
        for (std::size_t word = 0; word < all.size(); ++word) fitting[word] &= free[word];
      }
      if ((fitting[0] | fitting[1] | fitting[2] | fitting[3]) == 0) continue;
      std::uint64_t* const row = counts[entry.choice].data();
      for (std::size_t word = 0; word < all.size(); ++word) {
        for (std::uint64_t rest = fitting[word]; rest != 0; rest &= rest - 1)
          ++row[longs[64 * word + std::countr_zero(rest)].choice];
      }
    }
  }

  const std::function<bool()>& cancelled_;
  std::deque<std::vector<Entry>> spared_;  // by depth
  std::vector<std::array<Bits, 256>> free_of_{8};
};

}  // namespace

ColourCounts count_colour(const SquareSet& allowed, const QuarterChoices& first, const QuarterChoices& second,
                          const std::function<bool()>& cancelled) {
  std::vector<Entry> firsts = list_quarter(allowed, first, cancelled);
  std::vector<Entry> seconds = list_quarter(allowed, second, cancelled);
  if (seconds.size() >= firsts.size()) {
    PairCounter counter(second.columns.size(), first.columns.size(), cancelled);
    counter.count(seconds, firsts);
    return std::move(counter.counts);
  }
  PairCounter counter(first.columns.size(), second.columns.size(), cancelled);
  counter.count(firsts, seconds);
  ColourCounts counts(first.columns.size());
  for (const auto& by_first : counter.counts) {
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i].push_back(by_first[i]);
  }
  return counts;
}

}  // namespace queens::reference
