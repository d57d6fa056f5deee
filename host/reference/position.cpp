#include "host/reference/position.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace queens::reference {
namespace {

using Grid = std::vector<std::vector<int>>;

Grid empty_grid(Size size) { return Grid(size.rows, std::vector<int>(size.columns)); }

enum Holds { nothing, a_piece, a_wall };

Grid occupancy(Size size, const Placement& placement, const Where& where) {
  Grid occupied = empty_grid(size);
  for (const PlacedPiece& placed : placement) occupied[placed.square.row][placed.square.column] = a_piece;
  for (const Square square : where.wall) occupied[square.row][square.column] = a_wall;
  return occupied;
}

// One of each pair of opposite steps.
struct Moves {
  std::vector<Square> slides;
  std::vector<Square> leaps;
};

const Moves& moves_of(Piece piece) {
  static const Moves queen{{{0, 1}, {1, 0}, {1, 1}, {1, -1}}};
  static const Moves rook{{{0, 1}, {1, 0}}};
  static const Moves bishop{{{1, 1}, {1, -1}}};
  static const Moves semi_queen{{{0, 1}, {1, 0}, {1, -1}}};
  static const Moves king{{}, queen.slides};
  static const Moves knight{{}, {{1, 2}, {1, -2}, {2, 1}, {2, -1}}};
  static const Moves amazon{queen.slides, knight.leaps};
  switch (piece) {
    case Piece::queen:
      return queen;
    case Piece::rook:
      return rook;
    case Piece::bishop:
      return bishop;
    case Piece::semi_queen:
      return semi_queen;
    case Piece::king:
      return king;
    case Piece::knight:
      return knight;
    case Piece::amazon:
      return amazon;
  }
  throw std::invalid_argument("there is no such piece");
}

void drop_repeats(auto& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Adds the squares that a piece reaches by this step or its opposite. On a torus some come twice.
void walk(Size size, Square from, Square step, bool slides, const Grid& occupied, AttackRules rules,
          std::vector<Square>& reached) {
  for (const int sign : {1, -1}) {
    Square at = from;
    do {
      at = {at.row + sign * step.row, at.column + sign * step.column};
      if (rules.torus) at = {(at.row + 2 * size.rows) % size.rows, (at.column + 2 * size.columns) % size.columns};
      if (!size.contains(at) || at == from || occupied[at.row][at.column] == a_wall) break;
      reached.push_back(at);
    } while (slides && (rules.x_ray || occupied[at.row][at.column] == nothing));
  }
}

std::vector<Square> attacked_by(Size size, PlacedPiece placed, const Grid& occupied, AttackRules rules) {
  std::vector<Square> reached;
  reached.reserve(4 * (size.rows + size.columns));
  for (const Square step : moves_of(placed.piece).slides)
    walk(size, placed.square, step, true, occupied, rules, reached);
  for (const Square step : moves_of(placed.piece).leaps)
    walk(size, placed.square, step, false, occupied, rules, reached);
  return reached;
}

}  // namespace

std::vector<Square> safe_squares(Size size, const Placement& placement, AttackRules rules, const Where& where) {
  const Grid occupied = occupancy(size, placement, where);
  Grid covered = rules.total ? occupancy(size, {}, where) : occupied;
  for (const PlacedPiece& placed : placement) {
    for (const Square square : attacked_by(size, placed, occupied, rules)) covered[square.row][square.column] = 1;
  }
  std::vector<Square> safe;
  const auto consider = [&](Square square) {
    if (covered[square.row][square.column] == 0) safe.push_back(square);
  };
  if (where.cover) {
    std::ranges::for_each(*where.cover, consider);
    drop_repeats(safe);
    return safe;
  }
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) consider({row, column});
  }
  return safe;
}

std::vector<std::pair<Square, Square>> attacking_pairs(Size size, const Placement& placement, AttackRules rules,
                                                       const Where& where) {
  const Grid occupied = occupancy(size, placement, where);
  std::vector<std::pair<Square, Square>> pairs;
  for (const PlacedPiece& placed : placement) {
    for (const Square square : attacked_by(size, placed, occupied, rules)) {
      if (occupied[square.row][square.column] == a_piece) pairs.emplace_back(std::minmax(placed.square, square));
    }
  }
  drop_repeats(pairs);
  return pairs;
}

bool is_connected(Size size, const Placement& placement, AttackRules rules, const Where& where) {
  if (placement.empty()) return true;
  const auto pairs = attacking_pairs(size, placement, rules, where);
  std::set<Square> group{placement[0].square};
  for (std::size_t before = 0; before != group.size();) {
    before = group.size();
    for (const auto& [one, other] : pairs) {
      if (group.contains(one) || group.contains(other)) group.insert({one, other});
    }
  }
  return group.size() == placement.size();
}

std::vector<std::vector<int>> lines_crossing(Size size, const Placement& placement, AttackRules rules,
                                             const Where& where) {
  const Grid walls = occupancy(size, {}, where);
  Grid crossing = empty_grid(size);
  const auto count_once = [&](Square from, const std::vector<Square>& steps, bool slides) {
    std::vector<Square> line{from};
    for (const Square step : steps) walk(size, from, step, slides, walls, rules, line);
    drop_repeats(line);
    for (const Square square : line) ++crossing[square.row][square.column];
  };
  for (const auto [square, piece] : placement) {
    for (const Square step : moves_of(piece).slides) count_once(square, {step}, true);
    if (!moves_of(piece).leaps.empty()) count_once(square, moves_of(piece).leaps, false);
  }
  return crossing;
}

}  // namespace queens::reference
