// Lists the placements of a leaf, queen by queen, and tallies them. Leaves are rare, so both backends do this here.
#pragma once

#include "host/engines/lines/units.hpp"

namespace queens::lines {

class Finisher {
 public:
  Finisher(const Task& task, const Control& control) : task_(task), board_(task.board), control_(control) {}

  // Adds to the tally what lies within its bound. Gives up if the run is cancelled.
  void finish(const Node& leaf, Tally& tally);

 private:
  struct State {
    SquareSet slots;
    u32 rows = 0;  // only these rows of `slots` count
    LineMasks occupied;
    int left = 0;
  };

  void place(State& state);
  int count_safe(const LineMasks& reached) const;
  void try_each(State& state, Line line);
  void try_in_row(State& state, int row, u32 columns);
  void record(const LineMasks& occupied);
  void keep_board(std::vector<Placement>& boards) const;
  bool has_image_before(const Placement& other) const;

  const Task& task_;
  const Board& board_;
  const Control& control_;
  Node leaf_;
  Tally* tally_ = nullptr;
  Placement queens_;
  u32 visits_ = 0;
  bool cancelled_ = false;
};

}  // namespace queens::lines
