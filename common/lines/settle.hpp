// What follows from a node's decisions by counting alone. A certificate does not record these steps, since its checker
// takes them too: a new rule here needs a new version of that format.
#pragma once

#include "common/lines/frame.hpp"
#include "common/lines/ring_order.hpp"

namespace queens::lines {

// Each direction has at most one occupied line per queen, and exactly one if the queens are independent.
template <class Mask>
QUEENS_SHARED bool count_lines(const Board& board, BasicNode<Mask>& node) {
  bool possible = true;
  for (int direction = 0; direction < direction_count; ++direction) {
    const int needed = count_bits(node.waiting(board, direction));
    const Mask undecided = node.undecided(board, direction);
    const int most = needed + count_bits(undecided);
    possible = possible && needed <= board.queens && (most >= board.queens || !board.independent);
    if (needed == board.queens) node.empty[direction] |= undecided;
    if (most == board.queens && board.independent) node.needed[direction] |= undecided;
  }
  return possible;
}

// A line with no slot is empty.
template <class Mask>
QUEENS_SHARED bool find_slots(const Board& board, BasicNode<Mask>& node) {
  Masks<Mask> live = masks_as<Mask>(board.given);
  int count = 0;
  for (auto rows = static_cast<u64>(node.live(board, row_lines)); rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    const u64 slots = node.slots_in(board, row);
    add_lines(live, board.lines_through<Mask>(row, slots));
    count += count_bits(slots);
  }
  node.slots = count;
  Mask clashes = 0;
  for (int direction = 0; direction < direction_count; ++direction) {
    node.empty[direction] |= static_cast<Mask>(board.all[direction]) & ~live[direction];
    clashes |= node.empty[direction] & node.needed[direction];
  }
  return clashes == 0 && count >= board.queens;
}

// The cells on four empty lines, which are safe for certain. `last_hopes` gets each line that is some cell's only
// other.
template <class Mask>
QUEENS_SHARED int count_lost(const Board& board, BasicNode<Mask>& node, Masks<Mask>& last_hopes) {
  int lost = 0;
  int count = 0;
  for (auto rows = static_cast<u64>(node.spare(board, row_lines)); rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    const u64 cells = node.cells_in(board, row);
    const u64 no_row = (static_cast<u64>(node.empty[row_lines]) >> row & 1) != 0 ? cells : 0;
    const auto no_column = static_cast<u64>(node.empty[column_lines]);
    const u64 no_diagonal = board.diagonals_in(node.empty, row);
    const u64 no_antidiagonal = Board::antidiagonals_in(node.empty, row);
    const u64 no_straight = no_row & no_column;
    const u64 no_slant = cells & no_diagonal & no_antidiagonal;
    count += count_bits(cells);
    lost += count_bits(no_straight & no_slant);
    const u64 one_left = (no_straight & (no_diagonal ^ no_antidiagonal)) | (no_slant & (no_row ^ no_column));
    add_lines(last_hopes, board.lines_through<Mask>(row, one_left));
  }
  node.cells = count - lost;
  return lost;
}

// Under --total a queen is safe unless she shares a line, and each line short of four a queen serves at most two.
template <class Mask>
QUEENS_SHARED int unattacked_queens(const Board& board, const BasicNode<Mask>& node) {
  if (!board.total) return 0;
  int shared = direction_count * board.queens;
  for (int direction = 0; direction < direction_count; ++direction)
    shared -= count_bits(node.waiting(board, direction));
  return std::max(0, board.queens - 2 * shared);
}

// Makes the decisions that follow from the others. False if the node holds nothing within the bound.
template <class Mask>
QUEENS_SHARED bool settle(const Board& board, BasicNode<Mask>& node, int bound) {
  if (!node.warm && too_few_for_any_frame(board, bound)) return false;
  for (Mask changed = 1; changed != 0;) {
    if (!count_lines(board, node) || !find_slots(board, node)) return false;
    Masks<Mask> last_hopes{};
    const int spare = bound - count_lost(board, node, last_hopes) - unattacked_queens(board, node);
    if (spare < 0) return false;
    if (spare > 0) break;
    BasicNode<Mask> next;
    // With more room the frame seldom decides anything.
    if (board.room <= 1 && !cover_frame(board, node, bound, next)) return false;
    changed = 0;
    for (int direction = 0; direction < direction_count; ++direction) {
      next.needed[direction] |= last_hopes[direction] & ~node.empty[direction];
      changed |= next.needed[direction] | next.empty[direction];
      node.needed[direction] |= next.needed[direction];
      node.empty[direction] |= next.empty[direction];
    }
  }
  return node.ties == 1 || may_be_least(board, node);
}

}  // namespace queens::lines
