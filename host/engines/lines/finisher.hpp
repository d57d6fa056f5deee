// Lists the placements of a leaf, queen by queen, and tallies them. Leaves are rare, so both backends do this here.
#pragma once

#include "host/engines/lines/proof_writer.hpp"
#include "host/engines/lines/units.hpp"

namespace queens::lines {

class Finisher {
 public:
  Finisher(const Task& task, const Control& control, ProofWriter* proof = nullptr)
      : task_(task), board_(task.board), control_(control), proof_(proof) {}

  // Adds to the tally what lies within its bound. Gives up if the run is cancelled.
  void finish(const Node& leaf, Tally& tally);

 private:
  template <class Mask>
  struct Taken;  // the lines of the queens so far
  template <class Mask>
  struct State;

  template <class Mask>
  void start();
  template <class Mask>
  void place(State<Mask>& state);
  template <class Mask>
  int count_safe(const Masks<Mask>& reached) const;
  template <class Mask>
  int queens_clear_of(const Masks<Mask>& lines) const;
  template <class Mask>
  int fewest_unattacked(const State<Mask>& state, Masks<Mask> open, int waiting) const;
  template <class Mask>
  void try_each(State<Mask>& state, Line line);
  template <class Mask>
  void try_in_row(State<Mask>& state, int row, u64 columns);
  template <class Mask>
  void record(const Taken<Mask>& taken);
  void end_proof(u32 id) const;
  void keep_board(std::vector<Placement>& boards) const;
  template <class Set>
  bool has_image_before(const Placement& other) const;

  const Task& task_;
  const Board& board_;
  const Control& control_;
  ProofWriter* proof_;
  Node leaf_;
  int lost_ = 0;  // the safe squares of each placement, if the leaf has no cell that could be covered
  Tally* tally_ = nullptr;
  Placement queens_;
  u32 visits_ = 0;
  bool cancelled_ = false;
};

}  // namespace queens::lines
