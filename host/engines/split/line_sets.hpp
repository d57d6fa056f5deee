// Sets of rows or columns of one parity, and what can be told from them alone.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "common/quarter.hpp"

namespace queens::split {

constexpr int lines_of_parity(int board, int parity) { return (board + 1 - parity) / 2; }
constexpr LineSet complement(LineSet set, int width) { return ~set & low_bits(width); }
constexpr LineSet mirror(LineSet set, int width) { return reverse_bits(set, width); }
// Every line moves back by one, and line 0 goes to the far end.
constexpr LineSet turn(LineSet set, int width) { return set >> 1 | (set & 1) << (width - 1); }

// As a mask of the whole board's lines.
constexpr u32 on_board(LineSet set, int parity) {
  u32 lines = 0;
  for (int i = 0; i < max_quarter_side; ++i) lines |= (set >> i & 1) << (2 * i + parity);
  return lines;
}

// The set's different turns, itself first.
inline std::vector<LineSet> turns_of(LineSet set, int width) {
  std::vector<LineSet> turns;
  turns.reserve(max_quarter_side);
  turns.push_back(set);
  while (width > 0 && turn(turns.back(), width) != set) turns.push_back(turn(turns.back(), width));
  return turns;
}

// One colour's rows, or its columns, on an even board. It has `first` in one quarter and `second` in the other.
struct Lines {
  LineSet first = 0;
  LineSet second = 0;
  int parity = 0;  // of `first`

  // Turns the whole board's lines by one, which swaps the parities.
  constexpr Lines turned(int width) const {
    return parity == 0 ? Lines{turn(first, width), second, 1} : Lines{first, turn(second, width), 0};
  }
  // 0 for this colour and 1 for the other.
  constexpr int owner_of_line_0() const { return static_cast<int>(~(parity == 0 ? first : second) & 1); }
};

// The count of some lines times their variance, times the count again: an integer.
class Spread {
 public:
  constexpr Spread& add(LineSet set, int first_line) {
    for (int line = first_line; set != 0; set >>= 1, line += 2) {
      if ((set & 1) != 0) add(line);
    }
    return *this;
  }

  // No `count` lines of a board are spread wider than its outermost.
  static constexpr Spread widest(int count, int board) {
    Spread spread;
    for (int i = 0; i < count; ++i) spread.add(i % 2 == 0 ? i / 2 : board - 1 - i / 2);
    return spread;
  }

  // The k queens of a colour lie on k different diagonals each way, and those are two lines apart.
  friend constexpr bool leaves_room(Spread rows, Spread columns) {
    const int k = rows.count_;
    return 3 * (rows.value() + columns.value()) >= k * k * (k * k - 1);
  }
  constexpr int count() const { return count_; }

 private:
  constexpr void add(int line) {
    ++count_;
    sum_ += line;
    squares_ += line * line;
  }
  constexpr int value() const { return count_ * squares_ - sum_ * sum_; }

  int count_ = 0;
  int sum_ = 0;
  int squares_ = 0;
};

}  // namespace queens::split
