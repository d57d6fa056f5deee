#include "host/reference/position.hpp"

#include <algorithm>
#include <stdexcept>

namespace queens::reference {
namespace {

using Grid = std::vector<std::vector<int>>;

Grid empty_grid(Size size) { return Grid(size.rows, std::vector<int>(size.columns)); }

Grid occupancy(Size size, const Placement& placement) {
  Grid occupied = empty_grid(size);
  for (const PlacedPiece& placed : placement) occupied[placed.square.row][placed.square.column] = 1;
  return occupied;
}

struct Moves {
  std::vector<Square> steps;  // one of each pair of opposite steps
  bool slides = false;
};

const Moves& moves_of(Piece piece) {
  static const Moves queen{{{0, 1}, {1, 0}, {1, 1}, {1, -1}}, true};
  static const Moves rook{{{0, 1}, {1, 0}}, true};
  static const Moves bishop{{{1, 1}, {1, -1}}, true};
  static const Moves king{queen.steps, false};
  static const Moves knight{{{1, 2}, {1, -2}, {2, 1}, {2, -1}}, false};
  switch (piece) {
    case Piece::queen:
      return queen;
    case Piece::rook:
      return rook;
    case Piece::bishop:
      return bishop;
    case Piece::king:
      return king;
    case Piece::knight:
      return knight;
  }
  throw std::invalid_argument("there is no such piece");
}

void drop_repeats(auto& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Adds the squares that the piece reaches by this step or its opposite. On a torus some come twice.
void walk(Size size, PlacedPiece placed, Square step, const Grid& occupied, AttackRules rules,
          std::vector<Square>& reached) {
  const bool slides = moves_of(placed.piece).slides;
  for (const int sign : {1, -1}) {
    Square at = placed.square;
    do {
      at = {at.row + sign * step.row, at.column + sign * step.column};
      if (rules.torus) at = {(at.row + 2 * size.rows) % size.rows, (at.column + 2 * size.columns) % size.columns};
      if (!size.contains(at) || at == placed.square) break;
      reached.push_back(at);
    } while (slides && (rules.x_ray || occupied[at.row][at.column] == 0));
  }
}

std::vector<Square> attacked_by(Size size, PlacedPiece placed, const Grid& occupied, AttackRules rules) {
  std::vector<Square> reached;
  reached.reserve(4 * (size.rows + size.columns));
  for (const Square step : moves_of(placed.piece).steps) walk(size, placed, step, occupied, rules, reached);
  return reached;
}

}  // namespace

std::vector<Square> safe_squares(Size size, const Placement& placement, AttackRules rules) {
  const Grid occupied = occupancy(size, placement);
  Grid covered = rules.total ? empty_grid(size) : occupied;
  for (const PlacedPiece& placed : placement) {
    for (const Square square : attacked_by(size, placed, occupied, rules)) covered[square.row][square.column] = 1;
  }
  std::vector<Square> safe;
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      if (covered[row][column] == 0) safe.push_back({row, column});
    }
  }
  return safe;
}

std::vector<std::pair<Square, Square>> attacking_pairs(Size size, const Placement& placement, AttackRules rules) {
  const Grid occupied = occupancy(size, placement);
  std::vector<std::pair<Square, Square>> pairs;
  for (const PlacedPiece& placed : placement) {
    for (const Square square : attacked_by(size, placed, occupied, rules)) {
      if (occupied[square.row][square.column] != 0) pairs.emplace_back(std::minmax(placed.square, square));
    }
  }
  drop_repeats(pairs);
  return pairs;
}

std::vector<std::vector<int>> lines_crossing(Size size, const Placement& placement, AttackRules rules) {
  const Grid nothing = empty_grid(size);
  Grid crossing = nothing;
  const auto count_once = [&](std::vector<Square> squares, Square own) {
    squares.push_back(own);
    drop_repeats(squares);
    for (const Square square : squares) ++crossing[square.row][square.column];
  };
  for (const PlacedPiece& placed : placement) {
    if (!moves_of(placed.piece).slides) {
      count_once(attacked_by(size, placed, nothing, rules), placed.square);
      continue;
    }
    for (const Square step : moves_of(placed.piece).steps) {
      std::vector<Square> line;
      walk(size, placed, step, nothing, rules, line);
      count_once(line, placed.square);
    }
  }
  return crossing;
}

}  // namespace queens::reference
