// What a certificate's checker infers about a set of placements. docs/certificates.md states each rule, and
// docs/domination-lines.md proves it. Nothing in this folder may include the rest of the project.
//
// Every rule is monotone: knowing more never makes it infer less. So a proof holds if its writer inferred only a part.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace checker {

using Int = std::int64_t;
using Row = std::uint64_t;  // a bit for each column
__extension__ using Set = unsigned __int128;
using Lines = std::array<Set, 4>;  // rows, columns, diagonals c - r + rows - 1, antidiagonals c + r
using Squares = std::array<Row, 64>;

inline int count(Set set) { return std::popcount(Row(set)) + std::popcount(Row(set >> 64)); }
inline int lowest(Set set) {
  return Row(set) != 0 ? std::countr_zero(Row(set)) : 64 + std::countr_zero(Row(set >> 64));
}
inline bool has(Set set, int index) { return (set >> index & 1) != 0; }

// The placements that hold `queens`, have `left` more on `open` squares, a queen on each needed line, and none on an
// empty one.
struct Node {
  Lines needed{}, empty{};
  Lines taken{}, shared{};  // the lines with one of `queens`, and with two
  Squares open{};
  std::size_t placed = 0;  // how many of Rules::queens are its own
  int left = 0;
  int safe = 0;       // once settled, what each placement leaves at least; exact if none is left to place
  bool dead = false;  // it holds no placement within the bound

  Set waiting(int d) const { return needed[d] & ~taken[d]; }
};

struct Board {
  int rows = 0, columns = 0;
  bool independent = false, total = false;
  std::vector<int> placed, forbidden;  // row * columns + column, rising

  int area() const { return rows * columns; }
  int lines(int d) const { return d == 0 ? rows : d == 1 ? columns : rows + columns - 1; }

  // Bit 0 flips the rows, bit 1 the columns, and then bit 2 transposes.
  bool keeps(int symmetry, const std::vector<int>& squares) const {
    std::vector<int> moved;
    for (const int square : squares) {
      const int r = (symmetry & 1) != 0 ? rows - 1 - square / columns : square / columns;
      const int c = (symmetry & 2) != 0 ? columns - 1 - square % columns : square % columns;
      moved.push_back(symmetry >= 4 ? c * columns + r : r * columns + c);
    }
    std::sort(moved.begin(), moved.end());
    return moved == squares;
  }
};

class Rules {
 public:
  Rules(const Board& posed, int most_safe) : board(posed), bound(most_safe) {
    for (int d = 0; d < 4; ++d) all[d] = (Set{1} << board.lines(d)) - 1;
    for (int symmetry = 0; symmetry < (board.rows == board.columns ? 8 : 4); ++symmetry) {
      if (board.keeps(symmetry, board.placed) && board.keeps(symmetry, board.forbidden)) group.push_back(symmetry);
    }
  }

  // Every placement of k queens.
  Node root(int k) {
    Node node;
    node.left = k;
    std::fill_n(node.open.begin(), board.rows, Row(all[1]));
    for (const int square : board.forbidden) close(node, square);
    for (const int square : board.placed) place(node, square);
    return node;
  }

  void close(Node& node, int square) const { node.open[square / board.columns] &= ~(Row{1} << square % board.columns); }

  void place(Node& node, int square) {
    const bool is_open = has(node.open[square / board.columns], square % board.columns);
    node.dead |= !is_open || node.left == 0 || (board.independent && !is_off(node.taken, square));
    if (node.dead) return;
    Lines own{};
    mark(own, square / board.columns, Row{1} << square % board.columns);
    for (int d = 0; d < 4; ++d) {
      node.shared[d] |= node.taken[d] & own[d];
      node.taken[d] |= own[d];
      node.needed[d] |= own[d];
    }
    close(node, square);
    queens.resize(node.placed++);
    queens.push_back(square);
    --node.left;
  }

  // The columns in which a row lies on none of the lines.
  Row off(const Lines& lines, int r) const {
    if ((Row(lines[0]) >> r & 1) != 0) return 0;
    return Row(all[1] & ~(lines[1] | lines[2] >> ((board.rows - 1 - r) & 63) | lines[3] >> (r & 63)));
  }

  // Applies the counting rules until nothing more follows. Afterwards every open square is a slot.
  void settle(Node& node) const {
    for (bool again = true; again && !node.dead;) {
      const Lines before = node.empty;
      Lines reached{}, to_need{}, to_empty{};
      node.dead = !find_slots(node, reached);
      if (node.dead) return;
      node.safe = count_lost(node, to_need) + count_unattacked(node, reached);
      node.dead = node.safe > bound;
      if (node.dead || node.left == 0) return;
      again = board.independent && node.empty != before;
      if (node.safe < bound) continue;
      node.dead = !cover_frame(node, to_need, to_empty);
      for (int d = 0; d < 4; ++d) {
        again |= ((to_need[d] & ~node.needed[d]) | to_empty[d]) != 0;
        node.needed[d] |= to_need[d];
        node.empty[d] |= to_empty[d];
      }
    }
  }

  // Whichever rows and columns the queens take, the frame has too many squares that only a diagonal can reach.
  bool too_few(const Node& node) const {
    const auto most = [&](int d) { return node.left + count(node.taken[d]); };
    const int rows = board.rows - most(0), columns = board.columns - most(1);
    return rows >= 2 && columns >= 2 && 2 * rows + 2 * columns - 4 - 2 * (most(2) + most(3)) > bound;
  }

  // Compares the occupied rows and columns with their images, from the outside in. 0 if an image is sure to be less,
  // and otherwise how many symmetries may keep them.
  int ties(const Node& node) const {
    const auto state = [&](int d, int index) {
      return has(node.needed[d], index) ? 1 : has(node.empty[d], index) ? -1 : 0;
    };
    int tied = 0;
    for (const int symmetry : group) {
      bool greater = false;
      for (int rank = 0; symmetry != 0 && rank < 4 * 32 && !greater; ++rank) {
        const int d = rank / 2 % 2, last = board.lines(d) - 1, index = rank % 2 == 0 ? rank / 4 : last - rank / 4;
        if (2 * (rank / 4) > last) continue;
        const int own = state(d, index), image = state(d ^ symmetry / 4, has(symmetry, d) ? last - index : index);
        if (own == 0 || image == 0) break;
        if (image < own) return 0;
        greater = image > own;
      }
      tied += greater ? 0 : 1;
    }
    return tied;
  }

  // A queen has d = c - r and a = c + r, so d^2 + a^2 = 2r^2 + 2c^2. Summed over the queens left, these are three
  // equations in their lines. True if few lines are unknown, and no choice of them meets all three.
  bool breaks_moments(const Node& node) const {
    int guesses = 0;
    Sums sums{};
    for (int d = 0; d < 4; ++d) {
      guesses += std::max(0, node.left - count(node.waiting(d)) - d / 2);
      for (Set rest = node.waiting(d); rest != 0; rest &= rest - 1) sums = plus(sums, d, lowest(rest));
    }
    return guesses <= 2 && !can_balance(node, sums, -1, 0, 0);
  }

  const Board& board;
  const int bound;
  Lines all{};
  std::vector<int> group;   // the symmetries that keep the board
  std::vector<int> queens;  // of the node in hand, and so also of its ancestors

 private:
  using Sums = std::array<Int, 3>;

  bool is_off(const Lines& lines, int square) const {
    return has(off(lines, square / board.columns), square % board.columns);
  }

  void mark(Lines& lines, int r, Row columns) const {
    lines[0] |= Row{columns != 0} << r;
    lines[1] |= columns;
    lines[2] |= Set{columns} << ((board.rows - 1 - r) & 63);
    lines[3] |= Set{columns} << (r & 63);
  }

  // Closes the squares on which no queen can stand, and empties each line that has neither a queen nor a slot.
  bool find_slots(Node& node, Lines& reached) const {
    Lines barred = node.empty;
    for (int d = 0; d < 4; ++d) {
      const Set vacant = all[d] & ~node.empty[d] & ~node.taken[d];
      if (board.independent && count(vacant) == node.left) node.needed[d] |= vacant;
      if (count(node.waiting(d)) > node.left || (board.independent && count(vacant) < node.left)) return false;
      if (count(node.waiting(d)) == node.left) barred[d] |= ~node.waiting(d);
      if (board.independent) barred[d] |= node.taken[d];
    }
    int slots = 0;
    for (int r = 0; r < board.rows; ++r) {
      if (node.open[r] == 0) continue;
      mark(reached, r, node.open[r] &= off(barred, r));
      slots += std::popcount(node.open[r]);
    }
    for (int d = 0; d < 4; ++d) {
      node.empty[d] |= all[d] & ~reached[d] & ~node.taken[d];
      if ((node.empty[d] & node.needed[d]) != 0) return false;
    }
    return slots >= node.left;
  }

  // The squares on four empty lines. `last_hopes` gets the fourth line of each square on three.
  int count_lost(const Node& node, Lines& last_hopes) const {
    int lost = 0;
    for (Row rest = Row(all[0] & ~node.needed[0]); rest != 0; rest &= rest - 1) {
      const int r = std::countr_zero(rest);
      const Row a = (Row(node.empty[0]) >> r & 1) != 0 ? Row(all[1]) : 0, b = Row(node.empty[1]);
      const Row c = Row(node.empty[2] >> ((board.rows - 1 - r) & 63)), d = Row(node.empty[3] >> (r & 63));
      lost += std::popcount(a & b & c & d);
      mark(last_hopes, r, (a & b & (c ^ d)) | (c & d & (a ^ b)));
    }
    for (int d = 0; d < 4; ++d) last_hopes[d] &= ~node.empty[d];
    return lost;
  }

  // Under `total`: a lone queen with no slot on her lines stays unattacked, and a queen who comes to an occupied line
  // serves at most two.
  int count_unattacked(const Node& node, const Lines& reached) const {
    if (!board.total) return 0;
    int stranded = 0, unserved = node.left;
    for (int d = 0; d < 4; ++d) unserved -= 2 * (node.left - count(node.waiting(d)));
    for (std::size_t at = 0; at < node.placed; ++at) {
      if (!is_off(node.shared, queens[at])) continue;
      ++unserved;
      stranded += is_off(reached, queens[at]) ? 1 : 0;
    }
    return std::max(stranded, unserved);
  }

  // Some squares on no needed line, no two of them on one undecided line.
  struct Side {
    int squares = 0;
    Lines lines{};
  };

  // No line may meet more than two of the sides. False if the best undecided lines cannot reach enough of the squares.
  bool cover(const Node& node, std::initializer_list<const Side*> sides, Lines& to_need, Lines& to_empty) const {
    std::array<std::array<Set, 3>, 4> holding{};  // the undecided lines with at least so many of the squares
    std::array<int, 4> spare{};
    int slack = bound;
    for (const Side* side : sides) slack -= side->squares;
    for (int d = 0; d < 4; ++d) {
      holding[d][0] = all[d] & ~node.needed[d] & ~node.empty[d];
      for (const Side* side : sides) {
        holding[d][2] |= holding[d][1] & side->lines[d];
        holding[d][1] |= holding[d][0] & side->lines[d];
      }
      spare[d] = node.left - count(node.waiting(d));
      slack += std::min(spare[d], count(holding[d][1])) + std::min(spare[d], count(holding[d][2]));
    }
    for (int d = 0; d < 4 && slack >= 0; ++d) {
      for (int load = slack + 1; load <= 2; ++load) {
        // With enough lines of this load, a much poorer one wastes too much; with too few, none much better can go.
        if (count(holding[d][load]) >= spare[d]) to_empty[d] |= holding[d][0] & ~holding[d][load - slack];
        if (count(holding[d][load - slack]) <= spare[d]) to_need[d] |= holding[d][load];
      }
    }
    return slack >= 0;
  }

  // The frame is the rectangle of the outermost rows and columns that are not needed, once those four are empty.
  bool cover_frame(const Node& node, Lines& to_need, Lines& to_empty) const {
    const Row rows = Row(all[0] & ~node.needed[0]), columns = Row(all[1] & ~node.needed[1]);
    if (std::popcount(rows) < 2 || std::popcount(columns) < 2) return true;
    const Row left = columns & (0 - columns), right = std::bit_floor(columns);
    const int top = std::countr_zero(rows), bottom = 63 - std::countl_zero(rows);
    if (!has(node.empty[0], top) || !has(node.empty[0], bottom) || ((left | right) & ~node.empty[1]) != 0) return true;
    const auto add = [&](Side& side, int r, Row squares) {
      side.squares += std::popcount(squares);
      mark(side.lines, r, squares);
    };
    Side west, east, north, south, inner_north, inner_south;
    for (Row rest = rows; rest != 0; rest &= rest - 1) {
      const int r = std::countr_zero(rest);
      const Row squares = off(node.needed, r);
      add(west, r, squares & left);
      add(east, r, squares & right);
      if (r != top && r != bottom) continue;
      add(r == top ? north : south, r, squares);
      add(r == top ? inner_north : inner_south, r, squares & ~left & ~right);
    }
    return cover(node, {&west, &east}, to_need, to_empty) && cover(node, {&north, &south}, to_need, to_empty) &&
           cover(node, {&west, &east, &inner_north, &inner_south}, to_need, to_empty);
  }

  Sums plus(const Sums& sums, int d, int index) const {
    const Int v = d == 2 ? index - (board.rows - 1) : index;
    const std::array<Sums, 4> term{{{v, -v, -2 * v * v}, {-v, -v, -2 * v * v}, {v, 0, v * v}, {0, v, v * v}}};
    return {sums[0] + term[d][0], sums[1] + term[d][1], sums[2] + term[d][2]};
  }

  // Chooses `more` lines of direction d, repeats allowed, and then the later directions' unknown lines.
  bool can_balance(const Node& node, const Sums& sums, int d, int more, Set choices) const {
    while (more == 0) {
      if (++d == 4) return sums == Sums{};
      more = node.left - count(node.waiting(d));
      choices = all[d] & ~node.empty[d] & ~(board.independent ? node.needed[d] : 0);
    }
    if (d >= 2 && more == 1) {
      const Int index = d == 2 ? board.rows - 1 - sums[0] : -sums[1];
      choices &= index >= 0 && index < board.lines(d) ? Set{1} << index : 0;
    }
    for (; choices != 0; choices &= choices - 1) {
      if (can_balance(node, plus(sums, d, lowest(choices)), d, more - 1, choices)) return true;
    }
    return false;
  }
};

}  // namespace checker
