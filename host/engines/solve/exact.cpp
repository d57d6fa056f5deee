// Backtracking on the row or column with the fewest open squares, in random order. An unlucky first choice can take
// ages to refute, so it starts afresh with twice the budget, until a run finds a solution or finishes without one.
#include <algorithm>
#include <array>

#include "host/engines/solve/bits.hpp"
#include "host/engines/solve/methods.hpp"

namespace queens::solving {
namespace {

// For sides up to 32 x `words`, so that a set holds the diagonals of one direction.
template <int words>
class ExactSearch {
 public:
  ExactSearch(int size, Dice& dice) : size_(size), dice_(dice), columns_(size) {}

  void run(const OpenSquares& squares, std::span<const Square> placed, SolveResult& result) {
    Board board;
    for (int row = 0; row < size_; ++row) {
      board.rows.set(row);
      for (int column = 0; column < size_; ++column) {
        if (squares[row][column]) board.open[row].set(column);
      }
    }
    for (const Square queen : placed) {
      if (!board.open[queen.row].has(queen.column)) return;
      board = with_queen(board, queen);
    }
    for (u64 budget = 1000;; budget *= 2) {
      ++result.attempts;
      budget_ = budget;
      if (fill(board)) result.queens = columns_;
      if (!result.queens.empty() || budget_ > 0) return;
    }
  }

 private:
  static constexpr int longest = 32 * words;
  using Lines = Bits<words>;
  using Rows = std::array<Lines, longest>;

  struct Board {
    Rows open{};  // each row's columns
    Lines rows;   // that have no queen yet
  };

  // Columns, or diagonals in one direction: each row needs one to itself, among those through its open squares. Without
  // this, five rows confined to four columns would be refuted afresh under every other choice.
  class Matching {
   public:
    // The slope is 0, 1 or -1.
    Matching(const Board& board, int slope) : rows_(board.rows), slope_(slope) {
      rows_.for_each([&](int row) { lines_[row] = board.open[row].shifted_up(shift(row)); });
    }

    bool is_possible() {
      bool possible = true;
      rows_.for_each([&](int row) {
        seen_ = {};
        possible = possible && augment(row);
      });
      return possible;
    }

    // Closes the squares that are in no matching. A row can take another's line if that row can move on in turn, until
    // one takes a spare line or the first row's own.
    void narrow(Rows& open) const {
      Rows reach = lines_;
      taken_.for_each([&](int held) {
        const Lines onward = reach[owner_[held]];
        rows_.for_each([&](int row) { reach[row] = reach[row] | (reach[row].has(held) ? onward : Lines()); });
      });
      Lines stuck;  // the held lines whose rows can reach no spare one
      taken_.for_each([&](int held) {
        if (!(reach[owner_[held]] & ~taken_).any()) stuck.set(held);
      });
      taken_.for_each([&](int held) {
        const int row = owner_[held];
        (lines_[row] & stuck).for_each([&](int line) {
          if (!reach[owner_[line]].has(held)) open[row].clear(line - shift(row));
        });
      });
    }

   private:
    int shift(int row) const { return slope_ < 0 ? longest - 1 - row : slope_ * row; }

    bool augment(int row) {
      const Lines spare = lines_[row] & ~taken_;
      for (Lines untried = spare.any() ? spare : lines_[row] & ~seen_; untried.any(); untried = untried & ~seen_) {
        const int line = untried.first();
        seen_.set(line);
        if (spare.any() || augment(owner_[line])) {
          taken_.set(line);
          owner_[line] = row;
          return true;
        }
      }
      return false;
    }

    Lines rows_;
    int slope_;
    Rows lines_{};
    std::array<int, 2 * longest> owner_{};
    Lines taken_;
    Lines seen_;
  };

  Board with_queen(Board board, Square queen) {
    columns_[queen.row] = queen.column;
    board.rows.clear(queen.row);
    board.open[queen.row] = {};
    board.rows.for_each([&](int row) {
      for (const int column : {queen.column, queen.column + row - queen.row, queen.column - row + queen.row}) {
        if (column >= 0 && column < size_) board.open[row].clear(column);
      }
    });
    return board;
  }

  // False if the rows cannot all be filled.
  static bool narrow_by_matching(Board& board) {
    for (Rows before{}; before != board.open;) {
      before = board.open;
      for (const int slope : {0, 1, -1}) {
        Matching matching(board, slope);
        if (!matching.is_possible()) return false;
        matching.narrow(board.open);
      }
    }
    return board.open[board.rows.first()].any();
  }

  // The open squares of the row or column that has the fewest.
  static std::vector<Square> tightest_line(const Board& board) {
    std::array<Lines, 2 * longest> lines{};  // the rows' columns, then the columns' rows
    board.rows.for_each([&](int row) {
      lines[row] = board.open[row];
      lines[row].for_each([&](int column) { lines[longest + column].set(row); });
    });
    int best = -1;
    for (int line = 0; line < 2 * longest; ++line) {
      if (lines[line].any() && (best < 0 || lines[line].count() < lines[best].count())) best = line;
    }
    std::vector<Square> squares;
    lines[best].for_each(
        [&](int along) { squares.push_back(best < longest ? Square{best, along} : Square{along, best - longest}); });
    return squares;
  }

  bool fill(Board board) {
    if (!board.rows.any()) return true;
    if (budget_ == 0) return false;
    --budget_;
    if (!narrow_by_matching(board)) return false;
    std::vector<Square> squares = tightest_line(board);
    dice_.shuffle(squares);
    return std::ranges::any_of(squares, [&](Square queen) { return fill(with_queen(board, queen)); });
  }

  int size_;
  Dice& dice_;
  std::vector<int> columns_;
  u64 budget_ = 0;
};

}  // namespace

void search_exactly(const OpenSquares& open, std::span<const Square> placed, Dice& dice, SolveResult& result) {
  const int size = static_cast<int>(open.size());
  static_assert(longest_restricted_side == 32 * 4);
  if (size <= 32) return ExactSearch<1>(size, dice).run(open, placed, result);
  if (size <= 64) return ExactSearch<2>(size, dice).run(open, placed, result);
  ExactSearch<4>(size, dice).run(open, placed, result);
}

}  // namespace queens::solving
