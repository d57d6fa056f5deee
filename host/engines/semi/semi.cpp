#include "host/engines/semi/semi.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/engines/semi/quarters.hpp"
#include "host/model/assert.hpp"
#include "host/reference/semi_audit.hpp"
#include "host/search/part_worker.hpp"

namespace queens::semi {
namespace {

// The squares of one colour are two quarters, one on the odd rows and one on the even, which share only diagonals.
class Colour {
 public:
  // Tabulates the ways on the odd rows, for each set of diagonals that the even rows may hold and each set of columns.
  void set_odd_rows(const Lists& odd, std::span<const u32> held, const Control& control) {
    width_ = divide_up(odd.by_columns.size(), padding) * padding;
    std::vector<u32> sets(held.begin(), held.end());
    sets.resize(divide_up(sets.size(), padding) * padding);
    std::vector<u32> ways(sets.size());
    table_.assign(held.size() * width_, 0);
    for (std::size_t columns = 0; columns < odd.by_columns.size() && !control.cancelled(); ++columns) {
      count_avoiding(odd.by_columns[columns], sets, ways);
      for (std::size_t set = 0; set < held.size(); ++set) table_[set * width_ + columns] = ways[set];
    }
    greatest_ = std::ranges::max(table_);
  }

  void set_even_rows(const Lists& even) {
    QUEENS_ASSERT(even.most_ways * greatest_ <= UINT32_MAX);
    ways_.resize(even.by_columns.size() * width_);
    for (std::size_t columns = 0; columns < even.by_columns.size(); ++columns)
      sum_rows(even.by_columns[columns], table_, {&ways_[columns * width_], width_});
  }

  // By the ranks of the columns that each quarter holds.
  u64 ways(std::size_t on_even_rows, std::size_t on_odd_rows) const {
    return ways_[on_even_rows * width_ + on_odd_rows];
  }

 private:
  std::size_t width_ = 0;
  std::vector<u32> table_;
  u32 greatest_ = 0;
  std::vector<u32> ways_;
};

class SemiSearch final : public Search {
 public:
  explicit SemiSearch(const Puzzle& puzzle) : puzzle_(puzzle), quarters_(puzzle) {}

  Outline outline() const override {
    const double seconds = guess_seconds(puzzle_.size.rows);
    return {.label = puzzle_.label(),
            .units = u64{1} << quarters_.lines(1),
            .cpu_seconds = seconds,
            .cpu_chunk_seconds = std::max(0.02, seconds / 100)};  // a worker makes a unit's tables for itself
  }
  std::uint32_t parts(std::uint64_t unit) const override { return static_cast<u32>(even_row_sets(unit).size()); }
  std::uint64_t cost(std::uint64_t unit) const override { return parts(unit); }
  void prepare(std::uint64_t memory, int /*workers*/) override { quarters_.allow_memory(memory / 2); }

  std::unique_ptr<Worker> cpu_worker() override {
    return std::make_unique<PartWorker>([this, tables = std::make_shared<Tables>()](Part part, const Control& control) {
      if (tables->unit != part.unit) set_unit(*tables, part.unit, control);
      return Tally::of(count(*tables, part));
    });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }

  std::unique_ptr<Worker> audit_worker() override {
    return std::make_unique<PartWorker>([this](Part part, const Control& control) {
      const std::array<u64, 2> by_parity{even_row_sets(part.unit)[part.index], part.unit};
      u32 rows = 0;
      for (int row = 0; row < puzzle_.size.rows; ++row)
        rows |= static_cast<u32>(by_parity[row % 2] >> row / 2 & 1) << row;
      return Tally::of(reference::semi_queens_by_colour(puzzle_, rows, control));
    });
  }

 private:
  // In the first colour a queen's row and column have the same parity.
  struct Tables {
    std::optional<u64> unit;
    Colour alike;
    Colour unlike;
  };

  // The even rows and the odd ones leave equally many queens to the other colour.
  int on_even_rows(u64 unit) const { return count_bits(unit) + puzzle_.size.rows % 2; }
  std::span<const u32> even_row_sets(u64 unit) const { return quarters_.sets(on_even_rows(unit), quarters_.lines(0)); }

  void set_unit(Tables& tables, u64 unit, const Control& control) const {
    const auto rows = static_cast<u32>(unit);
    tables.alike.set_odd_rows(quarters_.on_odd_rows(rows, 1), quarters_.diagonal_sets(on_even_rows(unit)), control);
    tables.unlike.set_odd_rows(quarters_.on_odd_rows(rows ^ low_bits(quarters_.lines(1)), 0),
                               quarters_.diagonal_sets(quarters_.lines(0) - on_even_rows(unit)), control);
    tables.unit = control.cancelled() ? std::nullopt : std::optional(unit);
  }

  Count count(Tables& tables, Part part) {
    const u32 rows = even_row_sets(part.unit)[part.index];
    tables.alike.set_even_rows(*quarters_.on_even_rows(rows, 0));
    tables.unlike.set_even_rows(*quarters_.on_even_rows(rows ^ low_bits(quarters_.lines(0)), 1));
    // The colours hold complementary columns, whose ranks run the other way.
    const std::size_t evens = parts(part.unit);
    const std::size_t odds = quarters_.sets(count_bits(part.unit), quarters_.lines(1)).size();
    Count total = 0;
    for (std::size_t even = 0; even < evens; ++even) {
      for (std::size_t odd = 0; odd < odds; ++odd)
        total += u64{tables.alike.ways(even, odd) * tables.unlike.ways(odds - 1 - odd, evens - 1 - even)};
    }
    return total;
  }

  Puzzle puzzle_;
  Quarters quarters_;
};

}  // namespace

double guess_seconds(int side) { return 0.4 * std::pow(6.0, side - 16); }

std::unique_ptr<Search> make_search(const Puzzle& puzzle) {
  QUEENS_ASSERT(puzzle.piece == Piece::semi_queen && puzzle.is_full() && !puzzle.torus);
  QUEENS_ASSERT(puzzle.size.rows <= longest_side);
  return std::make_unique<SemiSearch>(puzzle);
}

}  // namespace queens::semi
