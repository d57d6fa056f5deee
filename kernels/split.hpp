// The colour split on a GPU. The host describes a batch of parts; the device lists the probes, joins them with the
// host's tiles, and multiplies the counts out.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/split_cell.hpp"
#include "common/tile.hpp"
#include "queens/count_type.hpp"
#include "queens/devices.hpp"

namespace queens::split {

struct DeviceBatch {
  // The placements on some rows, for `groups` column sets from `first_group` on.
  struct List {
    QuarterRows rows;
    u32 first_group = 0;
    u32 groups = 0;
  };
  struct Join {
    u32 list = 0;
    u32 first_tile = 0;  // as add_tiles gave it
    u32 tiles = 0;
    DiagonalShift offset;
    u64 counts = 0;  // where its rectangle starts
    u32 pitch = 0;
    bool by_hit = false;  // or by lane, as its tiles were planned
  };
  // Some cells of one class, to be multiplied out for the terms of one part.
  struct Product {
    u32 part = 0;  // rising, with none left out
    u32 first_term = 0;
    u32 terms = 0;
    u32 kind = 0;
    u64 first_cell = 0;  // as add_cells gave it
    u32 cells = 0;
    std::array<u32, 2> plane_size{};
    std::array<u64, 2> planes{};  // where each colour's first plane starts
  };
  static constexpr u32 cells_per_product = 2048;

  std::vector<LineSet> column_sets;  // of every group
  std::vector<List> lists;
  std::vector<Join> joins;
  std::vector<Term> terms;
  std::vector<Product> products;
  u64 counts = 0;  // the size of all the planes together
};

// Owns the buffers of one host thread, on the device that the thread is bound to.
class DeviceCounter {
 public:
  DeviceCounter(const Gpu& gpu, TileLayout layout);
  ~DeviceCounter();

  // Tiles and cells stay on the device from batch to batch.
  u32 add_tiles(std::span<const TileHead> heads, std::span<const TileRow> rows);
  u64 add_cells(std::span<const Cell> cells);
  u64 resident_bytes() const;
  void forget_residents();

  // The weighted subtotal of each part.
  std::vector<Count> run(const DeviceBatch& batch);
  // Since the last call.
  u64 take_probes_tested();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace queens::split
