// How a node divides, and when it need not.
#pragma once

#include "common/lines/layout.hpp"
#include "common/lines/settle.hpp"

namespace queens::lines {

// Whether a settled node is better finished queen by queen: few slots are left, or next to nothing to cover.
template <class Mask>
QUEENS_SHARED bool is_leaf(const Board& board, const BasicNode<Mask>& node) {
  Mask undecided = 0;
  int waiting = 0;
  for (int direction = 0; direction < direction_count; ++direction) {
    undecided |= node.undecided(board, direction);
    waiting += count_bits(node.waiting(board, direction));
  }
  const bool easy_to_match = 2 * waiting <= 7 * board.queens || node.slots <= 4 * board.queens;
  return undecided == 0 || node.slots <= 2 * board.queens ||
         (node.cells <= 2 && easy_to_match && !board.steers_by_sharing());
}

// The relaxation's verdict on a line is this, or else how much it would gain from a decision on it.
inline constexpr int must_be_empty = -1;

// While a symmetry is still tied, ring order breaks it soonest. Where no square may be safe the frame comes next, or
// with no room to spare first.
template <class Mask>
QUEENS_SHARED int most_urgent_rank(const Board& board, const BasicNode<Mask>& node, int bound) {
  const auto undecided = [&](int direction) { return static_cast<u64>(node.undecided(board, direction)); };
  const auto outermost = [&](int direction) -> u64 {
    const auto spare = static_cast<u64>(node.spare(board, direction));
    return spare == 0 || bound > 0 ? 0 : undecided(direction) & (lowest_bit(spare) | u64{1} << highest_index(spare));
  };
  const int rank = first_rank(board.size, outermost(row_lines), outermost(column_lines));
  if (node.ties == 1 || (rank != no_rank && board.room <= 0)) return rank;
  return first_rank(board.size, undecided(row_lines), undecided(column_lines));
}

struct Fork {
  bool emptied = false;  // whether the verdicts emptied any line
  bool splits = false;   // if not, every line is now decided, and there is one child
  Line line;             // empty in the first child, and needed in the second

  constexpr int children() const { return splits ? 2 : 1; }
};

// Applies the verdicts of a relaxation that did not rule the node out, and picks a line to decide.
template <class Mask, class Verdict>
QUEENS_SHARED Fork choose_fork(const Board& board, BasicNode<Mask>& node, int bound, int slack, Verdict verdict) {
  // A line's merit and number make one key, since a comparison of merits would be a branch that is hard to guess.
  constexpr int numbers = direction_count * 128;
  Fork fork;
  int best = -1;
  for (int direction = 0; direction < direction_count; ++direction) {
    const int preference = direction <= column_lines ? numbers << 15 : 0;  // for rows and columns
    Mask emptied = 0;
    for (Mask rest = node.undecided(board, direction); rest != 0; rest &= rest - 1) {
      const int index = lowest_index(rest);
      const int merit = verdict(board.first(direction) + index);
      const int key = preference + merit * numbers + numbers - 1 - (128 * direction + index);
      const int if_empty = -static_cast<int>(merit == must_be_empty);
      emptied |= rest & ~(rest - 1) & static_cast<Mask>(if_empty);
      best = std::max(best, key | if_empty);
    }
    node.empty[direction] |= emptied;
    fork.emptied = fork.emptied || emptied != 0;
  }
  fork.splits = best >= 0;
  const int number = numbers - 1 - (best & (numbers - 1));
  fork.line = {number / 128, number % 128};
  if (const int rank = most_urgent_rank(board, node, bound); rank != no_rank)
    fork.line = line_of_rank(board.size, rank);
  node.warm = true;
  node.caution = next_caution(board, node.caution, bound, slack);
  return fork;
}

// Makes the node one of its children, and settles it.
template <class Mask>
QUEENS_SHARED bool descend(const Board& board, BasicNode<Mask>& node, const Fork& fork, int child, int bound) {
  if (fork.splits) node.decide(fork.line, child != 0);
  return settle(board, node, bound);
}

}  // namespace queens::lines
