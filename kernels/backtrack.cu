// A warp finishes one prefix, from a single stack in shared memory. Each round its lanes take the top 32 nodes, give
// each its next child, and push back what is still alive. So no lane waits for another's subtree, the loop has no
// divergent branch, and neighbouring lanes touch neighbouring entries, free of bank conflicts.
#include "kernels/backtrack.hpp"

#include <algorithm>

#include "kernels/buffer.cuh"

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

// Under the stack lies a warp of spent nodes, for the lanes that a short stack leaves spare. They have every column
// taken, so they count as a level of their own.
constexpr int spent_level = max_side;

// Parents only move down the stack, and a child lands at most a warp above its parent. So the entry at index i is at
// least i / 32 levels below the task, and the last level is never stacked.
constexpr std::size_t shared_bytes(int stacked_levels) {
  return (spent_level + 1) * sizeof(Outlook) + (1 + stacked_levels) * warp_size * sizeof(Node);
}

// A block is one warp, so the hardware deals out the tasks.
template <bool torus, bool leaps>
__global__ void __launch_bounds__(warp_size) finish_prefixes(const Task* tasks, const Layout* layouts, Sum* sums) {
  auto* const outlooks = dynamic_shared<Outlook>();
  auto* const stack = reinterpret_cast<Node*>(outlooks + spent_level + 1) + warp_size;
  const int lane = static_cast<int>(threadIdx.x);
  // Through a shuffle, or the compiler would work it out again in every round.
  const u32 lower_lanes = __shfl_sync(whole_warp, low_bits(lane), lane);
  const Task task = tasks[blockIdx.x];
  const Layout& layout = layouts[task.layout];
  const int last_parents = layout.depth - 2;
  const backtrack::Moves moves{torus ? layout.moves.wrap : 0, layout.moves.rightward, leaps};
  const Level closed{0, 1};
  if (lane <= last_parents) {
    outlooks[lane] = {layout.ahead(lane, 1), lane < last_parents ? layout.ahead(lane, 2) : closed};
  }
  stack[lane - warp_size] = {.columns = ~0U};
  if (lane == 0) {
    outlooks[spent_level] = {closed, closed};
    stack[0] = task.node;
  }

  Sum solutions = 0;
  for (int top = 1; top > 0;) {
    __syncwarp();
    Node node = stack[top - warp_size + lane];
    const int level = backtrack::level_of(node);
    const Outlook outlook = outlooks[level];
    const u32 queen = lowest_bit(choices_of(node, moves));
    node.untried ^= queen;
    const Node child = backtrack::advance(node, queen, outlook.next, moves);
    const u32 choices = choices_of(child, moves);
    const u32 later = choices_of(backtrack::advance(node, queen, outlook.later, moves), moves);
    if (level == last_parents) solutions += static_cast<u32>(count_bits(choices));

    const bool keep_node = choices_of(node, moves) != 0;
    const bool keep_child = choices != 0 && later != 0;
    const u32 nodes = __ballot_sync(whole_warp, keep_node);
    const u32 children = __ballot_sync(whole_warp, keep_child);
    const int first_node = std::max(top - warp_size, 0);
    const int first_child = first_node + count_bits(nodes);
    top = first_child + count_bits(children);
    __syncwarp();
    if (keep_node) stack[first_node + count_bits(nodes & lower_lanes)] = node;
    if (keep_child) stack[first_child + count_bits(children & lower_lanes)] = child;
  }

  for (int step = warp_size / 2; step > 0; step /= 2) solutions += __shfl_down_sync(whole_warp, solutions, step);
  if (lane == 0) atomicAdd(&sums[task.layout], solutions);
}

}  // namespace

struct Backtracker::Buffers {
  Buffer<Task> tasks;
  Buffer<Layout> layouts;
  Buffer<Sum> sums;
};

Backtracker::Backtracker() : buffers_(std::make_unique<Buffers>()) {}
Backtracker::~Backtracker() = default;

std::vector<u64> Backtracker::count(const BacktrackBatch& batch) {
  if (batch.tasks.empty()) return std::vector<u64>(batch.layouts.size());
  int stacked_levels = 0;
  for (const Task& task : batch.tasks) {
    stacked_levels = std::max(stacked_levels, batch.layouts[task.layout].depth - 1 - backtrack::level_of(task.node));
  }
  const backtrack::Moves moves = batch.layouts[0].moves;
  const auto on_flat_board = moves.leaps ? finish_prefixes<false, true> : finish_prefixes<false, false>;
  launch(moves.wrap != 0 ? finish_prefixes<true, false> : on_flat_board,
         {batch.tasks.size(), warp_size, shared_bytes(stacked_levels)}, buffers_->tasks.upload(batch.tasks),
         buffers_->layouts.upload(batch.layouts), buffers_->sums.zero(batch.layouts.size()));
  const std::vector<Sum> sums = buffers_->sums.download(0, batch.layouts.size());
  return {sums.begin(), sums.end()};
}

}  // namespace queens::gpu
