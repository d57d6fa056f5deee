#include "host/engines/lines/moments.hpp"

#include <algorithm>

namespace queens::lines {
namespace {

// A queen has d = c - r and a = c + r, so d^2 + a^2 = 2r^2 + 2c^2. These are the three differences, summed over lines.
struct Moments {
  int diagonal = 0;
  int antidiagonal = 0;
  int squares = 0;
};

class Balance {
 public:
  Balance(const Board& board, const Node& node) : board_(board), node_(node) {}

  int unknown(int direction) const { return board_.queens - count_bits(node_.waiting(board_, direction)); }

  Moments plus(Moments sum, int direction, int index) const {
    const int value = direction == diagonal_lines ? index - (board_.size.rows - 1) : index;
    sum.diagonal += direction == column_lines ? -value : direction == antidiagonal_lines ? 0 : value;
    sum.antidiagonal += direction <= column_lines ? -value : direction == antidiagonal_lines ? value : 0;
    sum.squares += value * value * (direction <= column_lines ? -2 : 1);
    return sum;
  }

  // Chooses `left` more lines of the direction, repeats allowed, and then those of the later directions.
  bool can_reach_zero(Moments sum, int direction = -1, int left = 0, u128 choices = 0) const {
    while (left == 0) {
      if (++direction == direction_count) return sum.diagonal == 0 && sum.antidiagonal == 0 && sum.squares == 0;
      left = unknown(direction);
      choices = board_.independent ? node_.undecided(board_, direction) : node_.live(board_, direction);
    }
    if (direction >= diagonal_lines && left == 1) {
      const int index = direction == diagonal_lines ? board_.size.rows - 1 - sum.diagonal : -sum.antidiagonal;
      choices &= index >= 0 && index < board_.lines(direction) ? u128{1} << index : 0;
    }
    for (; choices != 0; choices &= choices - 1) {
      if (can_reach_zero(plus(sum, direction, lowest_index(choices)), direction, left - 1, choices)) return true;
    }
    return false;
  }

 private:
  const Board& board_;
  const Node& node_;
};

}  // namespace

bool moments_allow(const Board& board, const Node& node) {
  constexpr int most_guesses = 2;  // as in a certificate
  const Balance balance(board, node);
  // A linear equation gives the last diagonal, and another the last antidiagonal.
  int guesses = 0;
  for (int direction = 0; direction < direction_count; ++direction)
    guesses += std::max(0, balance.unknown(direction) - (direction >= diagonal_lines ? 1 : 0));
  if (guesses > most_guesses) return true;
  Moments known;
  for (int direction = 0; direction < direction_count; ++direction) {
    for (u128 rest = node.waiting(board, direction); rest != 0; rest &= rest - 1)
      known = balance.plus(known, direction, lowest_index(rest));
  }
  return balance.can_reach_zero(known);
}

}  // namespace queens::lines
