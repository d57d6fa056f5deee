// The maps of a torus that take lines to lines, and the one solution of each class that is counted. Squares are vectors
// modulo the side.
#pragma once

#include <array>
#include <vector>

#include "common/square_set.hpp"

namespace queens::torus {

// Each row's column.
using Solution = std::array<u8, max_side>;

// The queens on the four lines through the origin, in reading order. One on the origin comes four times.
using Cross = std::array<Square, 4>;

// The solutions that have queens on `queen` and on its negative, and no two queens as in an earlier pairing.
struct Pairing {
  Square queen;
  SquareSet closed;  // by a queen on the origin: her own lines, and the earlier pairings
};

struct Start {
  int pairing = 0;
  Cross cross;
};

class Symmetries {
 public:
  explicit Symmetries(int side);

  // One for each orbit of the steps from one queen to another, the smallest orbit first.
  const std::vector<Pairing>& pairings() const { return pairings_; }

  // By pairing, each cross that is the least of its images under the maps that keep the pair.
  std::vector<Start> starts() const;

  Square negative(Square square) const { return difference({0, 0}, square); }
  // Takes out of `open` what a queen closes.
  void close(int pairing, Square queen, SquareSet& open) const;

  // The size of its class, if it is the one that stands for them all, and otherwise 0. It must hold the pair.
  u32 weight_of(const Solution& solution, int pairing) const;

 private:
  // A linear map, by its rows.
  using Map = std::array<int, 4>;

  struct Step {
    int pairing = -1;       // none, along a line
    std::vector<Map> maps;  // that take it to the step between that pairing's queens
  };

  Square moved(const Map& map, Square square) const {
    return {remainders_[map[0] * square.row + map[1] * square.column],
            remainders_[map[2] * square.row + map[3] * square.column]};
  }
  Square difference(Square to, Square from) const {
    return {remainders_[side_ + to.row - from.row], remainders_[side_ + to.column - from.column]};
  }
  // Through the origin.
  bool is_on_a_line(Square square) const {
    return square.row == 0 || square.column == 0 || square.row == square.column || square.row + square.column == side_;
  }
  void find_maps();
  void find_pairings();
  void fill(Start start, int line, const SquareSet& open, std::vector<Start>& found) const;
  bool is_least(const Start& start) const;

  int side_;
  std::array<u8, 2 * max_side * max_side> remainders_{};  // by the side; quicker than dividing
  std::vector<Map> maps_;
  std::vector<Pairing> pairings_;
  std::array<std::array<Step, max_side>, max_side> steps_;
};

}  // namespace queens::torus
