// Which choices of lines are visited, and how many others each stands for. docs/counting.md proves the weights.
//
// Colour 0 has the quarters A x U and D x V. Colour 1 has (not A) x (not V) and (not D) x (not U). A choice is visited
// if no set outranks A, and its weight is row_images x column_images / (the sets that tie with A, A included).
#pragma once

#include <vector>

#include "host/engines/split/line_sets.hpp"
#include "host/engines/split/split.hpp"

namespace queens::split {

enum class Role { a, d, u, v };
constexpr Role role_of(int side) { return side == 0 ? Role::u : Role::v; }

class Scheme {
 public:
  enum class Kind {
    cyclic,      // even boards: symmetry and translation
    even,        // even boards: symmetry alone
    odd_cyclic,  // odd boards: symmetry and translation by two lines; A and U are the odd lines
    odd,         // odd boards: symmetry alone
    restricted,  // some squares are closed: neither
  };

  // For the choices with |A| = `size`.
  Scheme(const Problem& problem, int size);

  static Kind kind_of(const Problem& problem);
  // The sizes of A that can hold a solution, and are not images of others.
  static std::vector<int> sizes(const Problem& problem);
  // Weights are whole numbers of its reciprocal.
  static u32 denominator(const Problem& problem);
  static constexpr u32 tie_unit = 12;  // divisible by every number of ties

  Kind kind() const { return kind_; }
  bool cyclic() const { return kind_ == Kind::cyclic; }
  // Whether a run holds every turn of its A.
  bool turns() const { return cyclic() || kind_ == Kind::odd_cyclic; }
  int board() const { return board_; }
  // Of the role's lines, which on an even board with translation is only where they start.
  int parity(Role role) const { return (role == Role::a || role == Role::u) == (kind_ == Kind::odd_cyclic) ? 1 : 0; }
  int width(Role role) const { return lines_of_parity(board_, parity(role)); }
  int size(Role role) const { return size_ + width(role) - width(Role::a); }
  int queens(int colour) const { return colour == 0 ? size(Role::a) + size(Role::d) : board_ - queens(0); }
  // Those in the quarter of a colour on side 0, which is U's, or on side 1, which is V's.
  int quarter_queens(int colour, int side) const {
    const Role role = role_of(side);
    return colour == 0 ? size(role) : width(role) - size(role);
  }
  int heavier_colour() const { return queens(0) > queens(1) ? 0 : 1; }

  // The sets that are visited in this role, by rank. Sets that are turns of each other are adjacent.
  std::vector<LineSet> sets(Role role) const;
  u32 rank(Role role, LineSet set) const;

  // A set A, and how many of the sets of each other role do not outrank it.
  struct Range {
    LineSet a = 0;
    u32 us = 0, vs = 0, ds = 0;
  };
  // By rank, leaving out those that have no choice to visit.
  std::vector<Range> ranges() const;

  // Equal for the sets that must stay in one block of columns.
  LineSet necklace(Role role, LineSet set) const { return turns() ? necklaces_[board_ % 2 * parity(role)][set] : set; }
  bool mirror_is_turn(LineSet a) const { return necklace(Role::a, mirror(a, width(Role::a))) == necklace(Role::a, a); }
  u32 row_images(LineSet a, LineSet d) const;  // 0 if another pair stands for this one
  u32 column_images(LineSet u) const;

 private:
  bool balanced() const { return 4 * size_ == board_; }
  bool visits(Role role, LineSet set) const;
  u32 natural_rank(Role role, LineSet set) const;

  Kind kind_;
  int board_;
  int size_;
  bool reversed_;
  SquareSet allowed_;
  std::array<std::vector<LineSet>, 2> necklaces_;  // each set's least turn; on an odd board, by parity
};

}  // namespace queens::split
