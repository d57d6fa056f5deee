// A quarter of the board is the squares whose row has one parity and whose column has one parity. Its rows, columns and
// diagonals are numbered at half their numbers on the board, rounded down.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "host/engines/semi/sums.hpp"
#include "host/model/puzzle.hpp"

namespace queens::semi {

// The placements with a queen on each of some rows of a quarter.
struct Lists {
  std::vector<std::vector<Placements>> by_columns;  // by the rank of that set
  u64 most_ways = 0;                                // in one list
};

class Quarters {
 public:
  explicit Quarters(const Puzzle& puzzle);

  // Rows, or columns, of this parity.
  int lines(int parity) const { return (side_ + 1 - parity) / 2; }

  // The sets of `size` among the first `width` lines. A set's place here is its rank, whatever the width.
  std::span<const u32> sets(int size, int width) const;
  std::span<const u32> diagonal_sets(int size) const { return sets(size, side_); }

  Lists on_odd_rows(u32 rows, int column_parity) const { return list(1, rows, column_parity); }
  // With ranks for diagonals. Every unit of a size needs the same, so they are kept while memory lasts.
  std::shared_ptr<const Lists> on_even_rows(u32 rows, int column_parity);
  void allow_memory(u64 bytes) { spare_bytes_ = bytes; }

 private:
  Lists list(int row_parity, u32 rows, int column_parity) const;

  int side_;
  SquareSet usable_;
  std::vector<std::vector<u32>> sets_;  // by size
  std::vector<u32> ranks_;              // by set

  std::mutex mutex_;
  std::map<std::pair<u32, int>, std::shared_ptr<const Lists>> kept_;
  u64 spare_bytes_ = 0;
};

}  // namespace queens::semi
