// A small board goes to the reference. On a large one, queens are chained along each line, and only the crossings of
// the empty rows and columns are looked at.
#include "queens/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/reference/position.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

constexpr size_t most_listed = size_t{longest_detailed_side} * longest_detailed_side;
constexpr size_t most_pairs = 50'000'000;
constexpr size_t most_crossings = 1'000'000'000;

bool is_detailed(Size size) { return std::max(size.rows, size.columns) <= longest_detailed_side; }

bool all_queens(const Placement& pieces) {
  return std::ranges::all_of(pieces, [](PlacedPiece placed) { return placed.piece == Piece::queen; });
}

Placement validated(Size size, Placement pieces, AttackRules rules, const Where& where) {
  if (std::min(size.rows, size.columns) < 1 || std::max(size.rows, size.columns) > longest_checked_side) {
    throw InputError(
        fmt::format("a board's sides must be from 1 to {}, not {}", longest_checked_side, size_name(size)));
  }
  if (rules.torus && !size.is_square()) {
    throw InputError(fmt::format("a torus must be square, and this board is {}", size_name(size)));
  }
  if (!std::ranges::is_sorted(pieces)) std::ranges::sort(pieces);
  for (const auto [square, piece] : pieces) {
    if (size.contains(square)) continue;
    throw InputError(fmt::format("row {}, column {} is off the {} board", square.row, square.column, size_name(size)));
  }
  if (const auto twice = std::ranges::adjacent_find(pieces, {}, &PlacedPiece::square); twice != pieces.end()) {
    throw InputError(fmt::format("two pieces stand on {}", square_name(twice->square, size)));
  }
  const auto off_board = [&](Square square) { return !size.contains(square); };
  if (std::ranges::any_of(where.wall, off_board) || (where.cover && std::ranges::any_of(*where.cover, off_board))) {
    throw InputError(fmt::format("a square of `wall` or `cover` is off the {} board", size_name(size)));
  }
  for (const Square wall : where.wall) {
    if (!std::ranges::binary_search(pieces, wall, {}, &PlacedPiece::square)) continue;
    throw InputError(fmt::format("a piece stands on the wall {}", square_name(wall, size)));
  }
  return pieces;
}

void note_arrangement(Size size, const Placement& pieces, CheckResult& result) {
  std::array<int, 4> by_quadrant{};
  std::array<int, 2> by_colour{};
  for (const auto [square, piece] : pieces) {
    if (piece == Piece::queen) ++by_quadrant[2 * (2 * square.row / size.rows) + 2 * square.column / size.columns];
    if (piece == Piece::bishop) ++by_colour[(square.row + square.column) % 2];
  }
  result.queen_per_quadrant = size.rows % 2 == 0 && size.columns % 2 == 0 && by_quadrant == std::array{1, 1, 1, 1};
  if (by_colour[0] + by_colour[1] == 2) result.bishops_share_colour = by_colour[0] != 1;
}

class LargeBoard {
 public:
  LargeBoard(Size size, const Placement& queens, AttackRules rules)
      : size_(size), queens_(queens), rules_(rules), attacked_(queens.size()) {
    for (int family = 0; family < 4; ++family) link(family);
    // On an even torus two queens can share both diagonals.
    std::ranges::sort(pairs_);
    pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
  }

  CheckResult result() const {
    CheckResult result{.attacking_pairs = pairs_.size()};
    for (size_t at = 0; at < std::min(pairs_.size(), most_listed); ++at) {
      result.pairs.emplace_back(queens_[pairs_[at].first].square, queens_[pairs_[at].second].square);
    }
    add_safe_crossings(result);
    for (size_t queen = 0; rules_.total && queen < queens_.size(); ++queen) {
      if (attacked_[queen]) continue;
      ++result.safe;
      if (result.safe_squares.size() < 2 * most_listed) result.safe_squares.push_back(queens_[queen].square);
    }
    std::ranges::sort(result.safe_squares);
    result.safe_squares.resize(std::min(result.safe_squares.size(), most_listed));
    return result;
  }

 private:
  // Rows, columns, diagonals and antidiagonals.
  int line_of(Square square, int family) const {
    if (family < 2) return family == 0 ? square.row : square.column;
    const int line = square.column + (family == 2 ? size_.rows - 1 - square.row : square.row);
    return rules_.torus && line >= size_.rows ? line - size_.rows : line;
  }

  void add_pair(int earlier, int later) {
    if (pairs_.size() == most_pairs) throw InputError(fmt::format("more than {} pairs attack each other", most_pairs));
    pairs_.emplace_back(earlier, later);
    attacked_[earlier] = attacked_[later] = true;
  }

  // Reading order meets the queens of any one line in their order along it.
  void link(int family) {
    std::vector<int> last(size_.rows + size_.columns, -1);
    std::vector<int> previous(queens_.size());
    for (int queen = 0; queen < std::ssize(queens_); ++queen) {
      previous[queen] = std::exchange(last[line_of(queens_[queen].square, family)], queen);
      for (int other = previous[queen]; other >= 0; other = rules_.x_ray ? previous[other] : -1) add_pair(other, queen);
    }
    occupied_[family].resize(last.size());
    for (size_t line = 0; line < last.size(); ++line) {
      if (last[line] < 0) continue;
      occupied_[family][line] = true;
      if (!rules_.torus) continue;
      int first = last[line];
      while (previous[first] >= 0) first = previous[first];
      if (first != last[line]) add_pair(first, last[line]);
    }
  }

  std::vector<int> empty_lines(int family, int count) const {
    std::vector<int> lines;
    for (int line = 0; line < count; ++line) {
      if (!occupied_[family][line]) lines.push_back(line);
    }
    return lines;
  }

  void add_safe_crossings(CheckResult& result) const {
    const std::vector<int> rows = empty_lines(0, size_.rows);
    const std::vector<int> columns = empty_lines(1, size_.columns);
    if (rows.size() * columns.size() > most_crossings) {
      throw InputError(fmt::format("the {} empty rows and {} empty columns cross in more than {} squares", rows.size(),
                                   columns.size(), most_crossings));
    }
    for (const int row : rows) {
      for (const int column : columns) {
        if (occupied_[2][line_of({row, column}, 2)] || occupied_[3][line_of({row, column}, 3)]) continue;
        if (++result.safe <= most_listed) result.safe_squares.push_back({row, column});
      }
    }
  }

  Size size_;
  const Placement& queens_;
  AttackRules rules_;
  std::vector<bool> attacked_;
  std::array<std::vector<bool>, 4> occupied_;
  std::vector<std::pair<int, int>> pairs_;
};

}  // namespace

CheckResult check(Size size, const Placement& pieces, AttackRules rules, const Where& where) {
  const Placement sorted = validated(size, pieces, rules, where);
  CheckResult result;
  if (is_detailed(size)) {
    result.safe_squares = reference::safe_squares(size, sorted, rules, where);
    result.safe = result.safe_squares.size();
    result.pairs = reference::attacking_pairs(size, sorted, rules, where);
    result.attacking_pairs = result.pairs.size();
    result.connected = result.pairs.size() + 1 >= sorted.size() && reference::is_connected(size, sorted, rules, where);
  } else if (!where.wall.empty() || where.cover) {
    throw InputError(fmt::format("`wall` and `cover` need a board with sides up to {}", longest_detailed_side));
  } else if (all_queens(sorted)) {
    result = LargeBoard(size, sorted, rules).result();
  } else {
    throw InputError(fmt::format("a board with a side past {} may hold only queens", longest_detailed_side));
  }
  result.solves_queens = where.wall.empty() && size.is_square() && std::ssize(sorted) == size.rows &&
                         all_queens(sorted) && result.attacking_pairs == 0;
  result.dominates = result.safe == 0;
  note_arrangement(size, sorted, result);
  return result;
}

std::vector<int> count_attacks(Size size, const Placement& pieces, AttackRules rules, const Where& where) {
  if (!is_detailed(size)) {
    throw InputError(fmt::format("attacks are counted only on boards with sides up to {}", longest_detailed_side));
  }
  std::vector<int> counts;
  for (const auto& row : reference::lines_crossing(size, validated(size, pieces, rules, where), rules, where)) {
    counts.append_range(row);
  }
  return counts;
}

CheckedPosition examine(const Position& position, const CheckRequest& request) {
  CheckedPosition checked{.position = position,
                          .rules = request.rules,
                          .result = check(position.size, position.pieces, request.rules, request.where),
                          .where = request.where};
  if (request.attacks) checked.attacks = count_attacks(position.size, position.pieces, request.rules, request.where);
  const CheckResult& result = checked.result;
  if (request.independent) checked.verdicts.emplace_back("independent", result.attacking_pairs == 0);
  if (request.quadrants) checked.verdicts.emplace_back("quadrants", result.queen_per_quadrant);
  if (request.connected) {
    if (!result.connected)
      throw InputError(fmt::format("`connected` needs a board with sides up to {}", longest_detailed_side));
    checked.verdicts.emplace_back("connected", *result.connected);
  }
  if (request.bishops != Bishops::any) {
    const bool same = request.bishops == Bishops::same;
    checked.verdicts.emplace_back(same ? "bishops same" : "bishops opposite", result.bishops_share_colour == same);
  }
  return checked;
}

}  // namespace queens
