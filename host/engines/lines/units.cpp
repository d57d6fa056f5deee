#include "host/engines/lines/units.hpp"

#include <algorithm>

#include "common/lines/layout.hpp"
#include "common/lines/settle.hpp"
#include "host/model/where.hpp"

namespace queens::lines {

Board board_of(const Problem& problem, int bound) {
  Board board{problem.size,
              problem.queens - static_cast<int>(problem.where.place.size()),
              problem.independent,
              problem.total,
              symmetries_keeping(problem.size, problem.where),
              wide_allowed_squares(problem.size, problem.where)};
  for (int direction = 0; direction < direction_count; ++direction)
    board.all[direction] = (u128{1} << board.lines(direction)) - 1;
  board.room = 2 * problem.queens - (problem.size.rows + problem.size.columns) / 2;
  board.whole_cell = whole_cell_for(problem.size, bound);
  bool clash = false;
  for (const auto [square, piece] : problem.where.place) {
    clash = clash || (board.clear_of(board.given, square.row) >> square.column & 1) == 0;
    board.allowed.erase(square);
    add_lines(board.given, board.lines_through(square.row, u64{1} << square.column));
  }
  if (problem.independent) {
    for (int row = 0; row < board.size.rows; ++row) board.allowed.rows[row] &= board.clear_of(board.given, row);
    if (clash) board.queens = -1;  // which no node can meet
  }
  return board;
}

Node whole_search(const Board& board) { return {.needed = board.given, .ties = board.group.members}; }

Units::Units(const Board& board, const Division& division) {
  for (Node node; std::ssize(order_) < division.depth;) {
    const int rank = first_rank(board.size, node.undecided(board, row_lines), node.undecided(board, column_lines));
    if (rank == no_rank) break;
    order_.push_back(line_of_rank(board.size, rank));
    node.decide(order_.back(), true);
  }
  unit_depth_ = std::min<size_t>(order_.size(), division.unit_depth);
  list_prefixes(board, whole_search(board), 0, 0);
  if (prefixes_.empty()) prefixes_.push_back(0);
  // Neighbouring prefixes are about as hard as each other. Scattered, any long run of units is a fair sample.
  std::ranges::sort(prefixes_, {}, [](u32 prefix) {
    const u32 mixed = prefix * 0x9e3779b1U;
    return (mixed ^ mixed >> 15) * 0x85ebca6bU;
  });
}

// These tests fix the numbering of stored recipes, so none may ever prune more or less.
bool may_hold_units(const Board& board, Node node) {
  const bool spares_given =
      ((node.empty[row_lines] & board.given[row_lines]) | (node.empty[column_lines] & board.given[column_lines])) == 0;
  return spares_given && may_be_least(board, node) && count_lines(board, node);
}

void Units::list_prefixes(const Board& board, const Node& node, size_t depth, u32 prefix) {
  if (!may_hold_units(board, node)) return;
  if (depth == unit_depth_) return prefixes_.push_back(prefix);
  const Line line = order_[depth];
  for (const bool occupied : {false, true}) {
    Node child = node;
    child.decide(line, occupied);
    list_prefixes(board, child, depth + 1, prefix | static_cast<u32>(occupied) << depth);
  }
}

std::vector<Decision> Units::decisions(Part part) const {
  const u64 bits = prefixes_[part.unit] | u64{part.index} << unit_depth_;
  std::vector<Decision> made(order_.size());
  for (size_t at = 0; at < made.size(); ++at) made[at] = {order_[at], (bits >> at & 1) != 0};
  return made;
}

Task::Task(const Problem& posed, const Goal& wanted, const Division& division)
    : problem(posed), goal(wanted), board(board_of(posed, wanted.bound)), units(board, division) {}

}  // namespace queens::lines
