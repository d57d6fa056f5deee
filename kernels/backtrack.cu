// A warp finishes one prefix, from a single stack in shared memory. Each round its lanes take the top 32 nodes, give
// each its next child, and push back what is still alive. So no lane waits for another's subtree, the loop has no
// divergent branch, and neighbouring lanes touch neighbouring entries, free of bank conflicts.
#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include <algorithm>

#include "kernels/backtrack.hpp"
#include "kernels/launch.cuh"

namespace queens::gpu {
namespace {

using backtrack::Layout;
using backtrack::Level;
using backtrack::Node;
using Task = BacktrackBatch::Task;
using Sum = unsigned long long;

// What a node needs of its layout, in one load.
struct alignas(16) Outlook {
  Level next;
  Level later;
};

// Parents only move down the stack, and a child lands at most a warp above its parent. So the entry at index i is at
// least i / 32 levels below the task, and the last level is never stacked.
constexpr std::size_t shared_bytes(int stacked_levels) {
  return max_side * sizeof(Outlook) + stacked_levels * warp_size * sizeof(Node);
}

// A block is one warp, so the hardware deals out the tasks.
template <bool torus>
__global__ void __launch_bounds__(warp_size) finish_prefixes(const Task* tasks, const Layout* layouts, Sum* sums) {
  auto* const outlooks = dynamic_shared<Outlook>();
  auto* const stack = reinterpret_cast<Node*>(outlooks + max_side);
  const int lane = static_cast<int>(threadIdx.x);
  const u32 lower_lanes = low_bits(lane);
  const Task task = tasks[blockIdx.x];
  const Layout& layout = layouts[task.layout];
  const int last_parents = layout.depth - 2;
  const u32 wrap = torus ? layout.wrap : 0;
  if (lane <= last_parents) outlooks[lane] = {layout.ahead(lane, 1), layout.ahead(lane, 2)};
  if (lane == 0) stack[0] = task.node;

  Sum solutions = 0;
  for (int top = 1; top > 0;) {
    __syncwarp();
    const int base = top > warp_size ? top - warp_size : 0;
    // Only a nearly empty stack leaves lanes spare. They repeat its first node, and keep nothing.
    const bool working = lane < top;
    Node node = stack[working ? base + lane : 0];
    const int level = backtrack::level_of(node);
    const Outlook outlook = outlooks[level];
    const u32 queen = lowest_bit(node.untried);
    node.untried ^= queen;
    const Node child = backtrack::advance(node, queen, outlook.next, wrap);
    const u32 later = backtrack::advance(node, queen, outlook.later, wrap).untried;

    const bool last = level == last_parents;
    solutions += static_cast<u32>(count_bits(working && last ? child.untried : 0U));
    const bool keep_node = working && node.untried != 0;
    const bool keep_child = working && !last && child.untried != 0 && later != 0;
    const u32 nodes = __ballot_sync(whole_warp, keep_node);
    const u32 children = __ballot_sync(whole_warp, keep_child);
    const int first_child = base + count_bits(nodes);
    top = first_child + count_bits(children);
    __syncwarp();
    if (keep_node) stack[base + count_bits(nodes & lower_lanes)] = node;
    if (keep_child) stack[first_child + count_bits(children & lower_lanes)] = child;
  }

  for (int step = warp_size / 2; step > 0; step /= 2) solutions += __shfl_down_sync(whole_warp, solutions, step);
  if (lane == 0) atomicAdd(&sums[task.layout], solutions);
}

}  // namespace

struct Backtracker::Buffers {
  thrust::device_vector<Task> tasks;
  thrust::device_vector<Layout> layouts;
  thrust::device_vector<Sum> sums;
};

Backtracker::Backtracker() : buffers_(std::make_unique<Buffers>()) {}
Backtracker::~Backtracker() = default;

std::vector<u64> Backtracker::count(const BacktrackBatch& batch) {
  std::vector<Sum> sums(batch.layouts.size());
  if (!batch.tasks.empty()) {
    int stacked_levels = 0;
    for (const Task& task : batch.tasks) {
      stacked_levels = std::max(stacked_levels, batch.layouts[task.layout].depth - 1 - backtrack::level_of(task.node));
    }
    buffers_->tasks = batch.tasks;
    buffers_->layouts = batch.layouts;
    buffers_->sums = sums;
    launch(batch.layouts[0].wrap != 0 ? finish_prefixes<true> : finish_prefixes<false>,
           {batch.tasks.size(), warp_size, shared_bytes(stacked_levels)},
           thrust::raw_pointer_cast(buffers_->tasks.data()), thrust::raw_pointer_cast(buffers_->layouts.data()),
           thrust::raw_pointer_cast(buffers_->sums.data()));
    wait();
    thrust::copy(buffers_->sums.begin(), buffers_->sums.end(), sums.begin());
  }
  return {sums.begin(), sums.end()};
}

}  // namespace queens::gpu
