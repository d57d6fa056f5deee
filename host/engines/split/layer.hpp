// All the work with one size of A: its column families, cut into blocks, and its units.
//
// A run is the units that share an A, and so their tiles. A unit is one cycle of turned rows, or on an odd board one
// set D with every turn of A, or without translation a few sets D. Its parts are the pairs of a block of U and a block
// of V.
#pragma once

#include <span>
#include <vector>

#include "host/engines/split/scheme.hpp"
#include "host/engines/split/work.hpp"

namespace queens::split {

class Layer {
 public:
  struct Run : Scheme::Range {
    u32 units = 0;
    u64 cost_of_d = 0;
  };

  Layer(const Problem& problem, const Division::Layer& cuts);
  Layer(const Layer&) = delete;  // keys point at its families
  Layer& operator=(const Layer&) = delete;

  const Scheme& scheme() const { return scheme_; }
  const std::vector<Run>& runs() const { return runs_; }
  u32 parts(const Run& run) const { return blocks_in_range(0, run.us) * blocks_in_range(1, run.vs); }
  static constexpr u64 cost_unit = 1024;  // modelled nanoseconds
  u64 cost(const Run& run, u32 unit) const;
  Rows rows(const Run& run, u32 unit) const;
  // A part may be done in pieces, which cut its block on one side.
  Columns columns(const Run& run, u32 part, u32 piece = 0, u32 pieces = 1) const;
  // That is the side where the heavier colour probes, since its tiles gain most from being long.
  int cut_side() const { return 1 - tiled_side(scheme_.heavier_colour()); }
  u32 block_size(int side) const { return block_size_[side]; }

  // The first and the end of the units around this one that may share joins. Those with equal keys do.
  std::pair<u32, u32> batch(const Run& run, u32 unit) const;
  LineSet batch_key(const Run& run, u32 unit) const;

  // The sets themselves, for an audit. `side` is 0 for U and 1 for V.
  std::span<const LineSet> ds(const Run& run, u32 unit) const;
  std::span<const LineSet> column_sets(const Run& run, u32 part, int side) const;

  // A guess: all the placements that the layer probes with.
  u64 all_probes() const;

 private:
  // A family, and for each place in `columns_`, how many of its sets come before that place.
  struct Selection {
    Family family;
    std::vector<u32> before;
  };

  // Colour 0 tiles its U side, and colour 1 its V side: those are the quarters on the rows of A's parity.
  static int tiled_side(int colour) { return colour; }
  int rectangles() const { return scheme_.turns() ? 2 : 1; }
  int column_parity(int rectangle, int side) const;
  bool keeps(int rectangle, int side, LineSet set) const;
  u32 locate(const Columns& columns, int colour, Lines lines) const;
  u32 blocks_in_range(int side, u32 sets) const;
  u32 block_of(const Run& run, u32 part, int side) const;
  Selection select(const Problem& problem, int colour, int rectangle, int side) const;
  void cut_blocks();
  double list_length(int colour, int side, double sets) const;
  Shape shape(int colour, Lines lines, int when) const;
  Lines seen_from_d(const Run& run, LineSet d) const;
  void fold_shapes(Lines start, Rows& rows) const;
  bool trades_colours(const Run& run) const;
  struct Stretch;
  Stretch stretch(const Run& run, u32 part, int side, u32 piece, u32 pieces) const;

  Scheme scheme_;
  u32 ds_per_unit_;
  std::vector<LineSet> ds_;
  std::array<std::vector<LineSet>, 2> columns_;   // U and V
  std::array<std::vector<u32>, 2> block_starts_;  // with the end as a last entry
  std::array<u32, 2> block_size_{};
  Selection selections_[2][2][2];  // by colour, rectangle and side
  std::vector<Run> runs_;
};

}  // namespace queens::split
