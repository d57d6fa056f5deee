// The three ways to find one solution. Each fills in a result's queens and attempts.
#pragma once

#include <random>
#include <span>
#include <utility>

#include "host/model/puzzle.hpp"
#include "queens/count_type.hpp"
#include "queens/errors.hpp"
#include "queens/solve.hpp"

namespace queens::solving {

// Random numbers that a seed fixes on any machine, which the standard's distributions do not promise. Every method
// draws as it goes, so this is also where cancellation is polled.
class Dice {
 public:
  Dice(u64 seed, const RunOptions& options) : engine_(seed), options_(options) {}

  int below(std::size_t end) {
    if (++draws_ % 4096 == 0 && options_.cancelled && options_.cancelled()) throw Stopped("the search was cancelled");
    return static_cast<int>(Count{engine_()} * end >> 64);
  }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t end = items.size(); end > 1; --end) std::swap(items[end - 1], items[below(end)]);
  }

 private:
  std::mt19937_64 engine_;
  const RunOptions& options_;
  u64 draws_ = 0;
};

// The diagonals that peaceful queens hold, at a bit each so that a large board's stay in cache.
class Diagonals {
 public:
  explicit Diagonals(int size) : size_(size), falling_(2 * size_), rising_(2 * size_) {}

  bool are_free(int row, int column) const { return !falling_[size_ + column - row] && !rising_[row + column]; }
  void set(int row, int column, bool held) { falling_[size_ + column - row] = rising_[row + column] = held; }

 private:
  std::size_t size_;
  std::vector<bool> falling_;
  std::vector<bool> rising_;
};

// For a size that has a solution.
void repair(int size, Dice& dice, SolveResult& result);

// By row and column, the squares where a queen may stand.
using OpenSquares = std::vector<std::vector<bool>>;

// How the exact search shares its time.
struct Turns {
  u64 nodes = 1024;              // of backtracking, between turns of the local search
  int moves = 2048;              // in each of those
  u64 nodes_per_matching = 256;  // under one choice, before matchings are worth their cost
};

// Leaves the queens empty if there is no solution.
void search_exactly(const OpenSquares& open, std::span<const Square> placed, Dice& dice, SolveResult& result,
                    const Turns& turns = {});

// `puzzle` may be null, for no restrictions. Leaves the queens empty past `max_attempts`.
void shuffle(int size, const Puzzle* puzzle, u64 max_attempts, Dice& dice, SolveResult& result);

}  // namespace queens::solving
