// A local search after Sosic and Gu. A greedy pass settles all but a few dozen queens however large the board, and each
// of those then trades columns with a random settled queen until both are safe.
#include <algorithm>
#include <numeric>

#include "host/engines/solve/methods.hpp"

namespace queens::solving {
namespace {

// Returns the rows whose queens found no safe column, in order.
std::vector<int> settle_greedily(std::vector<int>& columns, Diagonals& diagonals) {
  constexpr int most_tries = 256;
  const int size = static_cast<int>(columns.size());
  std::vector<int> unsettled;
  // The unused columns are shuffled, so going round them is as good as drawing, and spares a cache miss.
  int cursor = 0;
  for (int row = 0; row < size; ++row) {
    int tries = std::min(most_tries, size - row);
    for (; tries > 0; --tries) {
      ++cursor;
      if (cursor >= size || cursor < row) cursor = row;
      if (diagonals.are_free(row, columns[cursor])) break;
    }
    if (tries == 0) {
      unsettled.push_back(row);
    } else {
      std::swap(columns[row], columns[cursor]);
      diagonals.set(row, columns[row], true);
    }
  }
  return unsettled;
}

bool trade(int row, int partner, std::vector<int>& columns, Diagonals& diagonals) {
  diagonals.set(partner, columns[partner], false);
  if (diagonals.are_free(row, columns[partner])) {
    diagonals.set(row, columns[partner], true);
    if (diagonals.are_free(partner, columns[row])) {
      diagonals.set(partner, columns[row], true);
      std::swap(columns[row], columns[partner]);
      return true;
    }
    diagonals.set(row, columns[partner], false);
  }
  diagonals.set(partner, columns[partner], true);
  return false;
}

// On a small board there may be no trade that works.
bool settle_by_trading(std::vector<int> unsettled, std::vector<int>& columns, Diagonals& diagonals, Dice& dice) {
  for (std::size_t failures = 0; !unsettled.empty();) {
    const int partner = dice.below(columns.size());
    if (!std::ranges::binary_search(unsettled, partner) && trade(unsettled.back(), partner, columns, diagonals)) {
      unsettled.pop_back();
      failures = 0;
    } else if (++failures > 2 * columns.size()) {
      return false;
    }
  }
  return true;
}

}  // namespace

void repair(int size, Dice& dice, SolveResult& result) {
  std::vector<int>& columns = result.queens;
  columns.resize(size);
  std::ranges::iota(columns, 0);
  for (bool solved = false; !solved; ++result.attempts) {
    dice.shuffle(columns);
    Diagonals diagonals(size);
    solved = settle_by_trading(settle_greedily(columns, diagonals), columns, diagonals, dice);
  }
}

}  // namespace queens::solving
