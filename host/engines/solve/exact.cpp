// Backtracking on the row or column with the fewest open squares, in random order. An unlucky first choice can take
// ages to refute, so it starts afresh with twice the budget, until a run finds a solution or finishes without one.
#include <array>

#include "host/engines/solve/methods.hpp"

namespace queens::solving {
namespace {

// Columns, or diagonals in one direction: each row needs one to itself, among those through its open squares. Without
// this, five rows confined to four columns would be refuted afresh under every other choice.
class Matching {
 public:
  // The slope is 0, 1 or -1.
  Matching(const SquareSet& open, u32 rows, int slope) : rows_(rows), slope_(slope) {
    for (int row = 0; row < max_side; ++row) lines_[row] = u64{open.rows[row]} << shift(row);
  }

  bool is_possible() {
    for (u32 rest = rows_; rest != 0; rest &= rest - 1) {
      seen_ = 0;
      if (!augment(lowest_index(rest))) return false;
    }
    return true;
  }

  // Closes the squares that are in no matching. A row can take another's line if that row can move on in turn, until
  // one takes a spare line or the first row's own.
  void narrow(SquareSet& open) const {
    std::array<u64, max_side> reach = lines_;
    for (u64 held = taken_; held != 0; held &= held - 1) {
      const u64 onward = reach[owner_[lowest_index(held)]];
      for (u64& lines : reach) lines |= (lines & lowest_bit(held)) != 0 ? onward : 0;
    }
    for (u64 held = taken_; held != 0; held &= held - 1) {
      const int row = owner_[lowest_index(held)];
      for (u64 rest = lines_[row] & taken_; rest != 0; rest &= rest - 1) {
        if ((reach[owner_[lowest_index(rest)]] & (~taken_ | lowest_bit(held))) == 0) {
          open.erase({row, lowest_index(rest) - shift(row)});
        }
      }
    }
  }

 private:
  int shift(int row) const { return slope_ < 0 ? max_side - 1 - row : slope_ * row; }

  bool augment(int row) {
    const u64 spare = lines_[row] & ~taken_;
    for (u64 untried = spare != 0 ? spare : lines_[row] & ~seen_; untried != 0; untried &= ~seen_) {
      const int line = lowest_index(untried);
      seen_ |= lowest_bit(untried);
      if (spare != 0 || augment(owner_[line])) {
        taken_ |= lowest_bit(untried);
        owner_[line] = row;
        return true;
      }
    }
    return false;
  }

  u32 rows_;
  int slope_;
  std::array<u64, max_side> lines_{};
  std::array<int, 64> owner_{};
  u64 taken_ = 0;
  u64 seen_ = 0;
};

// False if the rows cannot all be filled.
bool narrow_by_matching(SquareSet& open, u32 rows) {
  SquareSet before;
  do {
    before = open;
    for (const int slope : {0, 1, -1}) {
      Matching matching(open, rows, slope);
      if (!matching.is_possible()) return false;
      matching.narrow(open);
    }
  } while (open != before);
  return true;
}

// The open squares of the row or column that has the fewest.
std::vector<Square> tightest_line(const SquareSet& open, u32 rows) {
  std::array<u32, 2 * max_side> lines{};  // the rows' columns, then the columns' rows
  for (; rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    lines[row] = open.rows[row];
    for (u32 rest = lines[row]; rest != 0; rest &= rest - 1) lines[max_side + lowest_index(rest)] |= u32{1} << row;
  }
  int best = -1;
  for (int line = 0; line < 2 * max_side; ++line) {
    if (lines[line] != 0 && (best < 0 || count_bits(lines[line]) < count_bits(lines[best]))) best = line;
  }
  std::vector<Square> squares;
  for (u32 rest = lines[best]; rest != 0; rest &= rest - 1) {
    const int along = lowest_index(rest);
    squares.push_back(best < max_side ? Square{best, along} : Square{along, best - max_side});
  }
  return squares;
}

struct Run {
  const Puzzle& puzzle;
  Dice& dice;
  std::vector<int>& columns;
  u64 budget;

  bool fill(SquareSet open, u32 rows) {
    if (rows == 0) return true;
    if (budget == 0) return false;
    --budget;
    if (!narrow_by_matching(open, rows)) return false;
    std::vector<Square> squares = tightest_line(open, rows);
    dice.shuffle(squares);
    for (const Square queen : squares) {
      SquareSet narrower = open;
      puzzle.close_lines(queen, narrower);
      columns[queen.row] = queen.column;
      if (fill(narrower, rows & ~(u32{1} << queen.row))) return true;
    }
    return false;
  }
};

}  // namespace

void search_exactly(const Puzzle& puzzle, Dice& dice, SolveResult& result) {
  if (puzzle.hopeless) return;
  std::vector<int> columns(puzzle.size.rows);
  for (const Square queen : puzzle.placed) columns[queen.row] = queen.column;
  for (u64 budget = 1000;; budget *= 2) {
    ++result.attempts;
    Run run{puzzle, dice, columns, budget};
    if (run.fill(puzzle.open, puzzle.rows_of(puzzle.open))) result.queens = columns;
    if (!result.queens.empty() || run.budget > 0) return;
  }
}

}  // namespace queens::solving
