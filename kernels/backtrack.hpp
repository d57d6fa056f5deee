// Finishes backtracking prefixes on the GPU that the calling thread is bound to.
#pragma once

#include <memory>
#include <vector>

#include "common/backtrack.hpp"

namespace queens::gpu {

// The work of one launch.
struct BacktrackBatch {
  struct Task {
    backtrack::Node node;  // with a square to try, and above its layout's last level
    u32 layout = 0;
  };

  std::vector<backtrack::Layout> layouts;  // all with the same moves
  std::vector<Task> tasks;
};

// Keeps its buffers between launches, since allocating would stall the device's other streams.
class Backtracker {
 public:
  Backtracker();
  ~Backtracker();

  // For each layout, the ways to complete its tasks.
  std::vector<u64> count(const BacktrackBatch& batch);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace queens::gpu
