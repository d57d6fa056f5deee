// The work that one thread has gathered for its card. A wave has enough batches to fill the card, or one piece of a
// large one. Its joins are sent whenever their lists fill their share of the memory, and its products at the end.
#pragma once

#include <map>

#include "host/engines/split/batch.hpp"
#include "host/engines/split/residents.hpp"

namespace queens::split {

// A batch's joins that meet one stack.
struct StackJoins {
  Stack stack;
  const Rectangle* rectangle = nullptr;
  std::vector<const Batch::Join*> joins;

  double cells() const {
    return static_cast<double>(joins.size() * stack.size()) * rectangle->tiled.groups * rectangle->probing.groups;
  }
};

// Where a piece's planes lie among the wave's counts.
using PlaneStarts = std::vector<u32>;

// Everything here may throw Cancelled. After any exception, clear() must come next.
class Wave {
 public:
  Wave(const Numbering& numbering, Residents& residents, const Gpu& gpu, bool every_kernel);

  bool has_room_for(const Batch& batch, const ResidentColumns& columns) const;
  // Unless the wave is empty, it must have room. The batch's parts are numbered from `first_part` on.
  PlaneStarts add_planes(const Batch& batch, std::shared_ptr<const ResidentColumns> columns, u32 first_part);
  void add_joins(const StackJoins& joins, std::shared_ptr<const ResidentTiles> tiles, bool newly_sent, bool by_hit,
                 const PlaneStarts& planes, const Control& control);
  void send_joins(const Control& control);
  // Adds to the subtotals of its parts, and leaves the wave empty.
  void finish(std::span<Count> subtotals, const Control& control);
  // The next wave may be larger.
  void grow();
  void clear();

 private:
  u32 list_for(const ListKey& key, DiagonalShift offset);

  const Numbering& numbering_;
  Residents& residents_;
  DeviceCounter device_;
  u64 wanted_counts_ = 0;
  u64 open_counts_ = 0;  // on the device
  u64 used_counts_ = 0;
  DeviceProducts products_;
  std::vector<std::shared_ptr<const ResidentColumns>> columns_;

  struct Unsent {
    DeviceJoins joins;
    std::map<std::tuple<ListKey, int, int>, u32> lists;
    std::vector<std::shared_ptr<const ResidentTiles>> tiles;
    double probes = 0;  // a guess
    u64 new_bytes = 0;  // of tiles
  } unsent_;
};

}  // namespace queens::split
