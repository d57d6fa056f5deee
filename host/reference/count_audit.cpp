#include "host/reference/count_audit.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <set>

namespace queens::reference {
namespace {

using Squares = std::set<Square>;

// The queens' images under each of the board's symmetries that keeps the puzzle.
std::set<Squares> orbit_of(const Squares& queens, const Puzzle& puzzle) {
  const Size size = puzzle.size;
  std::set<Squares> orbit;
  for (int code = 0; code < (size.is_square() ? 8 : 4); ++code) {
    const auto moved = [&](Square square) {
      if ((code & 4) != 0) square = {square.column, square.row};
      if ((code & 2) != 0) square.row = size.rows - 1 - square.row;
      if ((code & 1) != 0) square.column = size.columns - 1 - square.column;
      return square;
    };
    // A semi-queen's diagonal must keep its direction.
    const Square origin = moved({1, 0});
    const Square along = moved({0, 1});
    bool keeps = puzzle.piece != Piece::semi_queen || origin.row + origin.column == along.row + along.column;
    for (const Square queen : puzzle.placed) keeps = keeps && std::ranges::count(puzzle.placed, moved(queen)) == 1;
    for (int row = 0; row < size.rows; ++row) {
      for (int column = 0; column < size.columns; ++column) {
        keeps = keeps && puzzle.allowed.contains({row, column}) == puzzle.allowed.contains(moved({row, column}));
      }
    }
    Squares images;
    for (const Square queen : queens) images.insert(moved(queen));
    if (keeps) orbit.insert(images);
  }
  return orbit;
}

// Twice a line's distance from the centre is 1 or 2.
bool is_central(int line, int side) { return std::abs(2 * line + 1 - side) == 1 + side % 2; }

// A flag for each line of the board.
class Board {
 public:
  Board(const Puzzle& puzzle, Symmetry symmetry, const Control& control)
      : puzzle_(puzzle), symmetry_(symmetry), control_(control), missing_(puzzle.queens) {}

  void close_column(int column) { columns_[column] = true; }

  // The ways to add queens in `rows`, weighted as weighted_symmetric_completions says if `choosing_side`.
  Count completions(const std::vector<Square>& queens, u32 rows, bool choosing_side) {
    for (const Square queen : puzzle_.placed) {
      if (!is_free(queen)) return 0;
      mark(queen, true);
    }
    int weight = 1;
    for (const Square queen : queens) {
      if (!put_orbit(queen, queen)) return 0;
      if (choosing_side) weight = side_weight(queen);
      choosing_side = choosing_side && weight == 1;
    }
    for (int row = 0; row < puzzle_.size.rows; ++row) {
      if ((rows >> row & 1) == 0) rows_[row] = true;
    }
    return weight * fill(0, choosing_side);
  }

 private:
  int side_weight(Square queen) const {
    const int twin = puzzle_.size.columns - 1 - queen.column;
    return queen.column < twin ? 2 : queen.column == twin ? 1 : 0;
  }
  int wrapped(int line) const { return puzzle_.torus ? line % puzzle_.size.rows : line; }
  bool& falling(Square square) { return falling_[wrapped(square.column - square.row + max_side)]; }
  bool& rising(Square square) { return rising_[wrapped(square.column + square.row)]; }

  bool is_leapt_to(Square square) const {
    for (int row = std::max(square.row - 2, 0); row < std::min(square.row + 3, puzzle_.size.rows); ++row) {
      if (queens_[row] && std::abs((row - square.row) * (*queens_[row] - square.column)) == 2) return true;
    }
    return false;
  }

  bool is_free(Square square) {
    return !columns_[square.column] && !rows_[square.row] && !rising(square) && puzzle_.allowed.contains(square) &&
           (puzzle_.piece == Piece::semi_queen || !falling(square)) &&
           (puzzle_.piece != Piece::amazon || !is_leapt_to(square));
  }

  void mark(Square square, bool taken) {
    queens_[square.row] = taken ? std::optional(square.column) : std::nullopt;
    rows_[square.row] = columns_[square.column] = falling(square) = rising(square) = taken;
    missing_ += taken ? -1 : 1;
  }

  // Puts queens on `square` and its images until `first` comes round again, or leaves the board as it was.
  bool put_orbit(Square square, Square first) {
    if (!is_free(square)) return false;
    mark(square, true);
    const Square next = image(square, symmetry_, puzzle_.size);
    if (next == first || put_orbit(next, first)) return true;
    mark(square, false);
    return false;
  }

  void lift_orbit(Square square) {
    for (; rows_[square.row]; square = image(square, symmetry_, puzzle_.size)) mark(square, false);
  }

  // Takes the rows from the middle to the bottom and then from the top, which says which queen is first.
  Count fill(int step, bool choosing_side) {
    const int height = puzzle_.size.rows;
    if (missing_ == 0) return 1;
    if (missing_ < 0 || std::count(rows_.begin(), rows_.begin() + height, false) < missing_) return 0;
    if (missing_ > 6 && control_.cancelled()) return 0;
    while (rows_[(height / 2 + step) % height]) ++step;
    const int row = (height / 2 + step) % height;
    Count total = 0;
    for (int column = 0; column < puzzle_.size.columns; ++column) {
      const Square square{row, column};
      if (columns_[column] || !put_orbit(square, square)) continue;
      const int weight = choosing_side ? side_weight(square) : 1;
      if (weight > 0) total += weight * fill(step + 1, choosing_side && weight == 1);
      lift_orbit(square);
    }
    rows_[row] = true;
    total += fill(step + 1, choosing_side);
    rows_[row] = false;
    return total;
  }

  const Puzzle& puzzle_;
  Symmetry symmetry_;
  const Control& control_;
  int missing_;
  std::array<std::optional<int>, max_side> queens_{};  // each row's column
  std::array<bool, max_side> rows_{};
  std::array<bool, max_side> columns_{};
  std::array<bool, 2 * max_side> falling_{};
  std::array<bool, 2 * max_side> rising_{};
};

}  // namespace

Count completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows, const Control& control) {
  return Board(puzzle, Symmetry::identity, control).completions(queens, rows, false);
}

Count weighted_top_completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows,
                               const Control& control) {
  const int height = puzzle.size.rows;
  const u64 own = rows | 1;
  std::set<u64> alike;
  for (u64 shifted = own; shifted >> height == 0; shifted *= 2) {
    u64 flipped = 0;
    for (int row = 0; row < height; ++row) flipped = 2 * flipped + (shifted >> row & 1);
    alike.insert({shifted, flipped});
  }
  const std::set<int> columns{queens.at(0).column, puzzle.size.columns - 1 - queens.at(0).column};
  if (own != *alike.begin() || queens[0] != Square{0, *columns.begin()}) return 0;
  return alike.size() * columns.size() * completions(puzzle, queens, rows, control);
}

Count weighted_cross_completions(const Puzzle& puzzle, const std::vector<Square>& queens, u32 rows,
                                 const Control& control) {
  const Size size = puzzle.size;
  Squares cross;
  for (const Square queen : queens) {
    if (is_central(queen.row, size.rows) || is_central(queen.column, size.columns)) cross.insert(queen);
  }
  const std::set<Squares> orbit = orbit_of(cross, puzzle);
  if (cross != *orbit.begin()) return 0;

  Board board(puzzle, Symmetry::identity, control);
  for (int column = 0; column < size.columns; ++column) {
    const auto in_column = [&](Square queen) { return queen.column == column; };
    if (is_central(column, size.columns) && std::ranges::none_of(queens, in_column) &&
        std::ranges::none_of(puzzle.placed, in_column)) {
      board.close_column(column);
    }
  }
  return orbit.size() * board.completions(queens, rows, false);
}

Count weighted_symmetric_completions(const Puzzle& puzzle, Symmetry symmetry, const std::vector<Square>& queens,
                                     u32 rows, const Control& control) {
  const bool turns = symmetry == Symmetry::half_turn || symmetry == Symmetry::quarter_turn;
  return Board(puzzle, symmetry, control)
      .completions(queens, rows, turns && puzzle.group.contains(Symmetry::flip_columns));
}

}  // namespace queens::reference
