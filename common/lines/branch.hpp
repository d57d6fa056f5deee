// What follows from a node's decisions by counting alone, and how a node divides.
#pragma once

#include "common/lines/layout.hpp"
#include "common/lines/ring_order.hpp"

namespace queens::lines {

// Each direction has at most one occupied line per queen, and exactly one if the queens are independent.
QUEENS_SHARED bool count_lines(const Board& board, Node& node) {
  bool possible = true;
  for (int direction = 0; direction < direction_count; ++direction) {
    const int needed = count_bits(node.waiting(board, direction));
    const u64 undecided = node.undecided(board, direction);
    const int most = needed + count_bits(undecided);
    possible = possible && needed <= board.queens && (most >= board.queens || !board.independent);
    if (needed == board.queens) node.empty[direction] |= undecided;
    if (most == board.queens && board.independent) node.needed[direction] |= undecided;
  }
  return possible;
}

// A line with no slot is empty.
QUEENS_SHARED bool find_slots(const Board& board, Node& node) {
  LineMasks live = board.given;
  int count = 0;
  for (u64 rows = board.all(row_lines) & ~node.empty[row_lines]; rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    const u32 slots = node.slots_in(board, row);
    add_lines(live, board.lines_through(row, slots));
    count += count_bits(slots);
  }
  node.slots = count;
  u64 clashes = 0;
  for (int direction = 0; direction < direction_count; ++direction) {
    node.empty[direction] |= board.all(direction) & ~live[direction];
    clashes |= node.empty[direction] & node.needed[direction];
  }
  return clashes == 0 && count >= board.queens;
}

// The cells on four empty lines, which are safe for certain. `last_hopes` gets each line that is some cell's only
// other.
QUEENS_SHARED int count_lost(const Board& board, Node& node, LineMasks& last_hopes) {
  int lost = 0;
  int count = 0;
  for (u64 rows = board.all(row_lines) & ~node.needed[row_lines]; rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    const u32 cells = node.cells_in(board, row);
    const u32 no_row = (node.empty[row_lines] >> row & 1) != 0 ? cells : 0;
    const u32 no_column = node.empty[column_lines];
    const u32 no_diagonal = board.diagonals_in(node.empty, row);
    const u32 no_antidiagonal = Board::antidiagonals_in(node.empty, row);
    const u32 no_straight = no_row & no_column;
    const u32 no_slant = cells & no_diagonal & no_antidiagonal;
    count += count_bits(cells);
    lost += count_bits(no_straight & no_slant);
    const u32 one_left = (no_straight & (no_diagonal ^ no_antidiagonal)) | (no_slant & (no_row ^ no_column));
    add_lines(last_hopes, board.lines_through(row, one_left));
  }
  node.cells = count - lost;
  return lost;
}

// Under --total a queen is safe unless she shares a line, and each line short of four a queen serves at most two.
QUEENS_SHARED int unattacked_queens(const Board& board, const Node& node) {
  int shared = direction_count * board.queens;
  for (int direction = 0; direction < direction_count; ++direction)
    shared -= count_bits(node.waiting(board, direction));
  return board.total ? std::max(0, board.queens - 2 * shared) : 0;
}

// Makes the decisions that follow from the others. False if the node holds nothing within the bound.
QUEENS_SHARED bool settle(const Board& board, Node& node, int bound) {
  for (u64 forced = 1; forced != 0;) {
    if (!count_lines(board, node) || !find_slots(board, node)) return false;
    LineMasks last_hopes{};
    const int spare = bound - count_lost(board, node, last_hopes) - unattacked_queens(board, node);
    if (spare < 0) return false;
    if (spare > 0) break;
    forced = 0;
    for (int direction = 0; direction < direction_count; ++direction) {
      forced |= last_hopes[direction] & ~node.empty[direction];
      node.needed[direction] |= last_hopes[direction] & ~node.empty[direction];
    }
  }
  return node.ties == 1 || may_be_least(board, node);
}

// Whether a settled node is better finished queen by queen: few slots are left, or next to nothing to cover.
QUEENS_SHARED bool is_leaf(const Board& board, const Node& node) {
  u64 undecided = 0;
  int waiting = 0;
  for (int direction = 0; direction < direction_count; ++direction) {
    undecided |= node.undecided(board, direction);
    waiting += count_bits(node.waiting(board, direction));
  }
  const bool easy_to_match = 2 * waiting <= 7 * board.queens || node.slots <= 4 * board.queens;
  return undecided == 0 || node.slots <= 2 * board.queens || (node.cells <= 2 && easy_to_match);
}

// The relaxation's verdict on a line is this, or else how much it would gain from a decision on it.
inline constexpr int must_be_empty = -1;

// Calls `emit` with each settled child of a node that its relaxation did not rule out.
template <class Verdict, class Emit>
QUEENS_SHARED void branch(const Board& board, Node node, int bound, Verdict verdict, Emit emit) {
  // Rows and columns come before diagonals, the outer ones by preference.
  int best = -1;
  Line choice;
  for (int direction = 0; direction < direction_count; ++direction) {
    const bool straight = direction <= column_lines;
    const bool eligible = straight || best < 0 || choice.direction > column_lines;
    const int length = board.lines(direction);
    for (u64 rest = node.undecided(board, direction); rest != 0; rest &= rest - 1) {
      const int index = lowest_index(rest);
      int merit = verdict(board.first(direction) + index);
      node.empty[direction] |= merit == must_be_empty ? lowest_bit(rest) : 0;
      if (straight) merit *= 14 + std::max(2 * index - length + 1, length - 1 - 2 * index);
      if (eligible && merit > best) {
        best = merit;
        choice = {direction, index};
      }
    }
  }
  // While a symmetry is still tied, the order of the rings breaks it soonest.
  const int rank = first_rank(board.size, node.undecided(board, row_lines), node.undecided(board, column_lines));
  if (node.ties != 1 && rank != no_rank) choice = line_of_rank(board.size, rank);
  node.warm = true;
  for (int occupied = 0; occupied < (best >= 0 ? 2 : 1); ++occupied) {
    Node child = node;
    if (best >= 0) child.decide(choice, occupied != 0);
    if (settle(board, child, bound)) emit(child);
  }
}

}  // namespace queens::lines
