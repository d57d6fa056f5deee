// The colour split on a GPU. The host plans the tiles and describes the work. The device lists the probes, joins them
// with the tiles, and multiplies the counts out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/split_cell.hpp"
#include "common/tile.hpp"
#include "queens/count_type.hpp"
#include "queens/devices.hpp"

namespace queens::split {

// Adjacent tiles, for which a block sieves the probes once by the diagonals that they all share.
struct Bundle {
  u32 first_tile = 0;
  u32 tiles = 0;
  u32 shared = 0;  // in the tiles' window
  static constexpr u32 most_tiles = 256;
};

// A stack's tiles, on the device.
struct DeviceTiles {
  const TileHead* heads = nullptr;
  const TileRow* rows = nullptr;
  const Bundle* bundles = nullptr;
  u32 bundle_count = 0;
};

// Joins that are done together. Counts are numbered across all the planes that are open.
struct DeviceJoins {
  // The placements on some rows, for `groups` column sets from `first_group` on.
  struct List {
    QuarterRows rows;
    DiagonalShift offset;  // from its diagonal numbers to the tiles'
    u32 first_group = 0;
    u32 groups = 0;
  };
  static constexpr u32 unwanted = ~0U;
  struct Join {
    DeviceTiles tiles;
    u32 list = 0;
    u32 tiled_groups = 0;                              // in each list of the stack
    std::array<u32, max_quarter_side> first_counts{};  // for each of them: a multiple of 4, or `unwanted`
    u32 pitch = 0;                                     // a multiple of 4
    bool by_hit = false;
    double passing = 1;  // about the share of the probes that pass a tile's sieve
  };

  std::vector<LineSet> column_sets;  // of every group
  std::vector<List> lists;
  std::vector<Join> joins;
};

// What to multiply out of the open planes.
struct DeviceProducts {
  // A plane of colour 0, times the sum of some planes of colour 1.
  struct Term {
    u32 part = 0;
    u32 plane = 0;  // its first count
    u32 first_partner = 0;
    u32 partners = 0;
    std::array<u32, cell_classes> weights{};
  };
  // Cells of one class, and the terms to multiply out over them.
  struct Stretch {
    const Cell* cells = nullptr;  // on the device
    u32 count = 0;
    u32 kind = 0;
    u32 first_term = 0;
    u32 terms = 0;
  };

  u32 parts = 0;
  std::vector<u32> partners;  // first counts
  std::vector<Term> terms;
  std::vector<Stretch> stretches;
};

// Owns the buffers of one host thread, on the device that the thread is bound to.
class DeviceCounter {
 public:
  // A trial has too few queens for most of the kernels, so with `every_kernel` its joins take turns at them all.
  DeviceCounter(const Gpu& gpu, TileLayout layout, DiagonalShift window, bool every_kernel);
  ~DeviceCounter();

  // Drops whatever has been counted, and starts on this many zeros.
  void open_planes(u32 counts);
  // Adds to the planes. `poll` is called between launches, and may throw.
  void join(const DeviceJoins& joins, const std::function<void()>& poll);
  // The weighted subtotal of each part, from planes that lie within the first `counts`. They are zero again afterwards.
  std::vector<Count> multiply_out(const DeviceProducts& products, u32 counts);

  // Since the last call.
  u64 take_probes_tested();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace queens::split
