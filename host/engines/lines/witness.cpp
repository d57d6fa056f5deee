#include "host/engines/lines/witness.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "common/lines/branch.hpp"
#include "host/engines/lines/finisher.hpp"
#include "host/engines/lines/workers.hpp"
#include "host/model/where.hpp"

namespace queens::lines {
namespace {

// Stops the finisher at the first placement, or when the nodes are spent.
struct Allowance final : Control {
  Allowance(int most_safe, u64 nodes, const Poll& on_poll) : found{most_safe}, most(nodes), poll(on_poll) {}

  bool cancelled() const override {
    constexpr u64 nodes_between_polls = 128;  // about as costly as the finisher's steps between them
    spent += nodes_between_polls;
    return over();
  }
  int bound() const override { return found.bound; }
  void deliver(Part /*part*/, Tally /*tally*/) override {}

  bool over() const {
    if (poll) poll();
    return !found.by_score.empty() || spent >= most;
  }

  Tally found;
  mutable u64 spent = 0;
  u64 most;
  const Poll& poll;
};

Node alternate_lines(const Board& board, int first_row, int first_column) {
  Node root = whole_search(board);
  root.ties = 1;
  for (int row = first_row; row < board.size.rows; row += 2) root.decide({row_lines, row}, true);
  for (int column = first_column; column < board.size.columns; column += 2) root.decide({column_lines, column}, true);
  return root;
}

std::optional<Placement> search_alternate_lines(const Problem& problem, int bound, u64 most_nodes, const Poll& poll) {
  const Task task(problem, {Goal::Kind::first, bound, 1}, {.unit_depth = 0, .depth = 0});
  Allowance allowance(bound, most_nodes, poll);
  Finisher finisher(task, allowance);
  std::vector<Node> leaves;
  std::vector<std::unique_ptr<Frontier>> frontiers;
  for (const int start : {3, 0, 1, 2}) {
    Node root = alternate_lines(task.board, start % 2, start / 2);
    if ((start == 2 && task.board.group.contains(Symmetry::transpose)) || !settle(task.board, root, bound)) continue;
    if (is_leaf(task.board, root)) {
      leaves.push_back(root);
    } else {
      frontiers.emplace_back(make_cpu_frontier(task.board))->push({&root, 1});
    }
  }
  // The roots take turns, since one can stall while another has a placement close by.
  for (size_t turn = 0; !allowance.over() && !(frontiers.empty() && leaves.empty()); ++turn) {
    if (leaves.empty()) {
      allowance.spent += frontiers[turn % frontiers.size()]->step(bound, leaves);
      std::erase_if(frontiers, [](const auto& frontier) { return frontier->size() == 0; });
    }
    for (const Node& leaf : leaves) {
      if (!allowance.over()) finisher.finish(leaf, allowance.found);
    }
    leaves.clear();
  }
  if (allowance.found.by_score.empty()) return std::nullopt;
  return allowance.found.by_score.begin()->second.boards.front();
}

// The vacant square whose lines hold the most squares that the queens leave safe.
std::optional<Square> best_square(const Board& board, const Placement& queens) {
  LineMasks occupied{};
  WideSquareSet open = board.allowed;
  for (const auto [square, piece] : queens) {
    add_lines(occupied, board.lines_through(square.row, u64{1} << square.column));
    open.erase(square);
  }
  const auto lines_of = [&](int row, int column) {
    return std::array{row, board.first(column_lines) + column,
                      board.first(diagonal_lines) + column - row + board.size.rows - 1,
                      board.first(antidiagonal_lines) + column + row};
  };
  std::vector<int> safe_on(board.line_count());
  for (int row = 0; row < board.size.rows; ++row) {
    for (u64 rest = board.clear_of(occupied, row); rest != 0; rest &= rest - 1) {
      for (const int line : lines_of(row, lowest_index(rest))) ++safe_on[line];
    }
  }
  std::optional<Square> best;
  int most = INT_MIN;
  for (int row = 0; row < board.size.rows; ++row) {
    const u64 safe = board.clear_of(occupied, row);
    for (u64 rest = open.rows[row] & (board.independent ? safe : ~u64{0}); rest != 0; rest &= rest - 1) {
      int gain = (safe & lowest_bit(rest)) != 0 ? -3 : 0;  // her own square is on all four
      for (const int line : lines_of(row, lowest_index(rest))) gain += safe_on[line];
      if (gain > std::exchange(most, std::max(most, gain))) best = {row, lowest_index(rest)};
    }
  }
  return best;
}

}  // namespace

std::optional<Placement> place_greedily(const Problem& problem, const Poll& poll) {
  constexpr int turns = 8;  // for each queen
  const Board board = board_of(problem, 0);
  if (board.queens < 0) return std::nullopt;
  Placement queens = problem.where.place;
  for (int move = 0; move < turns * board.queens; ++move) {
    if (poll) poll();
    if (move >= board.queens) queens.erase(queens.end() - board.queens);
    const std::optional<Square> square = best_square(board, queens);
    if (!square) return std::nullopt;
    queens.push_back({*square});
  }
  return canonical(queens, board.group, board.size);
}

std::optional<Placement> find_witness(const Problem& problem, int bound, u64 most_nodes, const Poll& poll) {
  // A queen to spare weakens the bound. In a corner, she leaves the others a board that is one smaller.
  const auto [rows, columns] = problem.size;
  const bool plain = problem.where.empty() && !problem.independent && !problem.total;
  if (plain && std::min({rows, columns, problem.queens}) > 1 && 4 * problem.queens >= rows + columns + 4) {
    if (auto found = find_witness({{rows - 1, columns - 1}, problem.queens - 1}, bound, most_nodes, poll)) {
      found->push_back({{rows - 1, columns - 1}});
      return canonical(*found, SymmetryGroup::of(problem.size), problem.size);
    }
  }
  return search_alternate_lines(problem, bound, most_nodes, poll);
}

}  // namespace queens::lines
