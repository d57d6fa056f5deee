// An attempt ends at its first clash. The rest of that shuffle could not save it, so the attempts are distributed as if
// each were finished.
#include <algorithm>
#include <numeric>

#include "host/engines/solve/methods.hpp"

namespace queens::solving {

void shuffle(int size, const Puzzle* puzzle, u64 max_attempts, Dice& dice, SolveResult& result) {
  // Placed queens stay put, and the other rows share the other columns.
  const std::vector<Square> placed = puzzle != nullptr ? puzzle->placed : std::vector<Square>{};
  std::vector<int> rows(size);
  std::ranges::iota(rows, 0);
  std::vector<int> columns = rows;
  for (const Square queen : placed) {
    std::erase(rows, queen.row);
    std::erase(columns, queen.column);
  }

  Diagonals diagonals(size);
  while (result.attempts < max_attempts) {
    ++result.attempts;
    std::size_t done = 0;
    for (; done < rows.size(); ++done) {
      std::swap(columns[done], columns[done + dice.below(rows.size() - done)]);
      const Square queen{rows[done], columns[done]};
      if (!diagonals.are_free(queen.row, queen.column) || (puzzle != nullptr && !puzzle->open.contains(queen))) break;
      diagonals.set(queen.row, queen.column, true);
    }
    if (done == rows.size()) {
      for (const Square queen : placed) columns.insert(columns.begin() + queen.row, queen.column);
      result.queens = std::move(columns);
      return;
    }
    for (std::size_t i = 0; i < done; ++i) diagonals.set(rows[i], columns[i], false);
  }
}

}  // namespace queens::solving
