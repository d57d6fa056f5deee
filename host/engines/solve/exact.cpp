// Backtracking on the row or column that has few candidates and has often run out. It alone can show that there is no
// solution. Where there are many it may still dig for ages under one bad choice, so it takes turns with a local search.
#include "host/engines/solve/evictions.hpp"
#include "host/engines/solve/matching.hpp"

namespace queens::solving {
namespace {

class ExactSearch {
 public:
  ExactSearch(const Candidates& candidates, Dice& dice, const Turns& turns)
      : candidates_(candidates),
        turns_(turns),
        words_(divide_up<size_t>(candidates.lines.size(), 64)),
        on_line_(candidates.line_count() * words_),
        failures_(candidates.needy_lines(), 1),
        columns_(candidates.side),
        evictions_(candidates, dice) {}

  std::vector<int> run() {
    Board root{std::vector<u64>(words_), std::vector<Size>(candidates_.needy_lines())};
    for (size_t candidate = 0; candidate < candidates_.lines.size(); ++candidate) {
      const u64 bit = u64{1} << candidate % 64;
      root.alive[candidate / 64] |= bit;
      for (const int line : candidates_.lines[candidate]) on_line_[line * words_ + candidate / 64] |= bit;
      for (const int way : {0, 1}) ++root.sizes[candidates_.lines[candidate][way]];
    }
    for (int line = 0; line < candidates_.needy_lines(); ++line) note(line, root.sizes[line]);
    boards_.assign(candidates_.side + 1, root);
    return take_forced(boards_[0]) && narrow(boards_[0]) && fill(0) ? columns_ : std::vector<int>();
  }

 private:
  using Size = u16;
  static constexpr Size filled = 1 << 14;  // still above half of that once its candidates are dropped

  struct Board {
    std::vector<u64> alive;   // candidates
    std::vector<Size> sizes;  // by row and column: its candidates
  };

  const u64* on(int line) const { return &on_line_[line * words_]; }

  // The line must have one.
  int first_on(int line, const Board& board) const {
    size_t word = 0;
    while ((board.alive[word] & on(line)[word]) == 0) ++word;
    return static_cast<int>(64 * word) + lowest_index(board.alive[word] & on(line)[word]);
  }

  void note(int line, Size size) {
    scarce_[scarce_count_] = line;
    scarce_count_ += size <= 1 ? 1 : 0;
  }

  void drop(int candidate, Board& board) {
    board.alive[candidate / 64] &= ~(u64{1} << candidate % 64);
    for (const int way : {0, 1}) {
      const int line = candidates_.lines[candidate][way];
      note(line, --board.sizes[line]);
    }
  }

  void take(int candidate, Board& board) {
    const auto [row, column, rising, falling] = candidates_.lines[candidate];
    columns_[row] = candidates_.square(candidate).column;
    board.sizes[row] = board.sizes[column] = filled;
    for (size_t word = 0; word < words_; ++word) {
      const u64 attacked = on(row)[word] | on(column)[word] | on(rising)[word] | on(falling)[word];
      for (u64 rest = board.alive[word] & attacked; rest != 0; rest &= rest - 1)
        drop(static_cast<int>(64 * word) + lowest_index(rest), board);
    }
  }

  // False if some line has no candidate.
  bool take_forced(Board& board) {
    bool possible = true;
    for (size_t next = 0; possible && next < scarce_count_; ++next) {
      const int line = scarce_[next];
      if (board.sizes[line] == 1) take(first_on(line, board), board);
      possible = board.sizes[line] > 0;
      failures_[line] += possible ? 0 : 1;
    }
    scarce_count_ = 0;
    return possible;
  }

  // By matchings. False if there is no solution.
  bool narrow(Board& board) {
    std::vector<int> alive;
    for (size_t word = 0; word < words_; ++word) {
      for (u64 rest = board.alive[word]; rest != 0; rest &= rest - 1)
        alive.push_back(static_cast<int>(64 * word) + lowest_index(rest));
    }
    Rows open{};
    Lines rows;
    for (const int candidate : alive) {
      const auto [row, column] = candidates_.square(candidate);
      open[row].set(column);
      rows.set(row);
    }
    if (!narrow_by_matching(open, rows)) return false;
    for (const int candidate : alive) {
      const auto [row, column] = candidates_.square(candidate);
      if (!open[row].has(column)) drop(candidate, board);
    }
    return take_forced(board);
  }

  // Or -1, if all are filled.
  int tightest_line(const Board& board) const {
    int best = -1;
    u64 best_square = 1;
    u64 best_failures = 0;
    for (int line = 0; line < candidates_.needy_lines(); ++line) {
      const u64 size = board.sizes[line];
      if (size * size * best_failures >= best_square * failures_[line] || size > filled / 2) continue;
      std::tie(best, best_square, best_failures) = std::tuple(line, size * size, failures_[line]);
    }
    return best;
  }

  bool fill(int depth) {
    Board& board = boards_[depth];
    for (int line = 0; (line = tightest_line(board)) >= 0;) {
      if (nodes_++ % turns_.nodes == 0 && evictions_.run(turns_.moves)) {
        columns_ = evictions_.columns();
        return true;
      }
      const u64 before = nodes_;
      const int candidate = first_on(line, board);
      Board& child = boards_[depth + 1] = board;
      take(candidate, child);
      if (take_forced(child) && fill(depth + 1)) return true;
      drop(candidate, board);
      if (!take_forced(board) || (nodes_ - before >= turns_.nodes_per_matching && !narrow(board))) return false;
    }
    return true;
  }

  const Candidates& candidates_;
  Turns turns_;
  size_t words_;
  std::vector<u64> on_line_;   // each line's candidates
  std::vector<u64> failures_;  // by row and column
  std::vector<Board> boards_;  // by depth
  std::vector<int> columns_;
  u64 nodes_ = 0;
  Evictions evictions_;

  // The lines that have come down to one candidate or to none, and so each at most twice.
  std::array<int, 4 * longest_restricted_side + 1> scarce_{};
  size_t scarce_count_ = 0;
};

}  // namespace

void search_exactly(const OpenSquares& open, std::span<const Square> placed, Dice& dice, SolveResult& result,
                    const Turns& turns) {
  const Candidates candidates(open, placed);
  result.attempts = 1;
  result.queens = ExactSearch(candidates, dice, turns).run();
}

}  // namespace queens::solving
