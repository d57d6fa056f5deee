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

class Scheme {
 public:
  enum class Kind {
    cyclic,      // even boards: symmetry and translation
    even,        // even boards: symmetry alone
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
  bool turns() const { return cyclic(); }
  int board() const { return board_; }
  int width(Role role) const { return lines_of_parity(board_, role == Role::a || role == Role::u ? 0 : 1); }
  int size(Role role) const { return role == Role::a || role == Role::u ? size_ : size_ - board_ % 2; }
  int queens(int colour) const { return colour == 0 ? size(Role::a) + size(Role::d) : board_ - queens(0); }
  // Those in the quarter of a colour on side 0, which is U's, or on side 1, which is V's.
  int quarter_queens(int colour, int side) const {
    const Role role = side == 0 ? Role::u : Role::v;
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
  LineSet necklace(LineSet set) const { return cyclic() ? necklaces_[set] : set; }
  bool mirror_is_turn(LineSet a) const { return necklace(mirror(a, width(Role::a))) == necklace(a); }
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
  std::vector<LineSet> necklaces_;  // each set's least turn
};

}  // namespace queens::split
