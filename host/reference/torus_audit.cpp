#include "host/reference/torus_audit.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace queens::reference {

TorusAudit::TorusAudit(int side) : side_(side) {
  for (int code = 0; code < side * side * side * side; ++code) {
    const int a = code % side;
    const int b = code / side % side;
    const int c = code / side / side % side;
    const int d = code / side / side / side;
    const auto keeps_on_a_line = [&](int row, int column) {
      return clash({0, 0}, wrapped(a * row + b * column, c * row + d * column));
    };
    if (keeps_on_a_line(1, 0) && keeps_on_a_line(0, 1) && keeps_on_a_line(1, 1) && keeps_on_a_line(1, -1) &&
        std::gcd(a * d - b * c, side) == 1) {
      maps_.push_back({a, b, c, d});
    }
  }
}

Square TorusAudit::wrapped(int row, int column) const {
  return {(row % side_ + side_) % side_, (column % side_ + side_) % side_};
}

bool TorusAudit::clash(Square one, Square other) const {
  const int rows = std::abs(one.row - other.row);
  const int columns = std::abs(one.column - other.column);
  return rows == 0 || columns == 0 || rows == columns || rows + columns == side_;
}

Count TorusAudit::weight_of(const Squares& solution, const Squares& pairs) const {
  // The queens on the lines through the origin, and then them all.
  const auto key_of = [&](Squares queens) {
    std::ranges::sort(queens);
    Squares cross = queens;
    std::erase_if(cross, [&](Square queen) { return !clash(queen, {0, 0}); });
    return std::pair(cross, queens);
  };
  const auto own = key_of(solution);
  int kept_by = 0;
  for (const auto [a, b, c, d] : maps_) {
    Squares turned;
    for (const auto [row, column] : solution) turned.push_back(wrapped(a * row + b * column, c * row + d * column));
    for (const Square pair : pairs) {
      for (const Square to_pair : turned) {
        if (std::ranges::count(turned, wrapped(to_pair.row - 2 * pair.row, to_pair.column - 2 * pair.column)) == 0)
          continue;
        Squares image;
        for (const auto [row, column] : turned)
          image.push_back(wrapped(row - to_pair.row + pair.row, column - to_pair.column + pair.column));
        if (pair != pairs.back() || key_of(image) < own) return 0;
        kept_by += key_of(image) == own ? 1 : 0;
      }
    }
  }
  return kept_by == 0 ? 0 : maps_.size() * side_ * side_ / kept_by;
}

// `open` is in reading order, and its first row must take a queen.
Count TorusAudit::complete(Squares& queens, const Squares& open, const Squares& pairs, const Control& control) const {
  if (std::ssize(queens) == side_) return weight_of(queens, pairs);
  if (std::ssize(queens) + std::ssize(open) < side_ || control.cancelled()) return 0;
  Count total = 0;
  for (const Square queen : open) {
    if (queen.row != open.front().row) break;
    Squares narrower = open;
    std::erase_if(narrower, [&](Square square) { return clash(square, queen); });
    queens.push_back(queen);
    total += complete(queens, narrower, pairs, control);
    queens.pop_back();
  }
  return total;
}

Count TorusAudit::weighted_completions(const std::vector<Square>& queens, const std::vector<Square>& pairs,
                                       const Control& control) const {
  Squares open;
  for (int at = 0; at < side_ * side_; ++at) open.push_back({at / side_, at % side_});
  for (const Square queen : queens) {
    if (std::ranges::count(open, queen) == 0) return 0;
    std::erase_if(open, [&](Square square) { return clash(square, queen); });
  }
  Squares taken = queens;
  return complete(taken, open, pairs, control);
}

}  // namespace queens::reference
