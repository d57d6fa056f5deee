// The stack of nodes stays on the device, and a step takes tens of thousands from its top. One kernel relaxes them, a
// second branches, and a third hands each child its parent's fields. Every node costs the same, so no warp waits for
// another, and a launch lasts about a millisecond.
#include "kernels/lines.hpp"

#include "common/lines/branch.hpp"
#include "kernels/buffer.cuh"
#include "kernels/device.hpp"
#include "kernels/launch.cuh"
#include "kernels/lines_lanes.cuh"
#include "kernels/tuning.hpp"

namespace queens::lines {
namespace {

constexpr int most_threads = 512;  // in a block of `relax`

// A step's nodes, between its kernels.
struct Relaxed {
  Node* nodes;
  Granule* inherited;
  Fixed* verdicts;  // by line, then by node
  Fixed* slack;
  int count;
};

// The top of the stack: the step's nodes on the way in, and their children on the way out.
struct Top {
  Node* nodes;
  Granule* inherited;
};

struct Born {
  unsigned children = 0;
  unsigned leaves = 0;
};

// A block's shared memory, by byte offset. The fields of its nodes are interleaved, so a warp reads adjacent words.
struct Shared {
  size_t squares, sums, fields, bytes;
  constexpr Shared(const Board& board, int lanes)
      : squares(lanes * sizeof(Node)),
        sums(squares + sizeof(u64) * 2 * board.size.rows),
        fields(sums + sizeof(int) * lanes * board.line_count()),
        bytes(fields + sizeof(Fixed) * lanes * FieldOffsets(board).fields) {}
};

// A block takes `lanes` nodes. Each has a group of threads, who divide its rows and lines between them.
__global__ void __launch_bounds__(most_threads)
    relax(const __grid_constant__ Board board, int lanes, int bound, Top top, Relaxed relaxed) {
  const FieldOffsets layout(board);
  const int granules = layout.inherited / FieldOffsets::granule;
  const Shared offsets(board, lanes);
  auto* const memory = gpu::dynamic_shared<unsigned char>();
  auto* const nodes = reinterpret_cast<Node*>(memory);
  auto* const slots = reinterpret_cast<u64*>(memory + offsets.squares);
  auto* const cells = slots + board.size.rows;
  const int lane = threadIdx.x % lanes;
  const LaneGroup group{static_cast<int>(threadIdx.x) / lanes, static_cast<int>(blockDim.x) / lanes};
  const Field fields{reinterpret_cast<Fixed*>(memory + offsets.fields) + lane, lanes};
  const Sums sums{reinterpret_cast<int*>(memory + offsets.sums) + lane, lanes};

  // Spare lanes repeat the last node, and write nothing.
  const int wanted = static_cast<int>(blockIdx.x) * lanes + lane;
  const size_t at = std::min(wanted, relaxed.count - 1);
  group.each(1, [&](int) { nodes[lane] = top.nodes[at]; });
  const Node& node = nodes[lane];
  for (int row = threadIdx.x; row < board.size.rows; row += blockDim.x) {
    slots[row] = cells[row] = 0;
    for (int other = 0; other < lanes; ++other) {
      slots[row] |= nodes[other].slots_in(board, row);
      cells[row] |= nodes[other].cells_in(board, row);
    }
  }
  group.each(granules, [&](int index) {
    Granule granule{};
    if (node.warm) granule = top.inherited[at * granules + index];
    for (int within = 0; within < FieldOffsets::granule; ++within) {
      const int field = index * FieldOffsets::granule + within;
      fields.set(field, node.warm ? granule.values[within] : layout.cold(board, field));
    }
  });
  for (int direction = 0; direction < direction_count; ++direction) {
    group.each(board.lines(direction), [&](int index) {
      fields.set(layout.status + board.first(direction) + index, status_of(board, node, {direction, index}));
    });
  }

  const Relaxation relaxation(board, layout, group, fields, sums, slots, cells);
  const Steps steps = steps_for(board, node);
  relaxation.improve(steps.share, steps.weight, steps.bonus, steps.queen_price);
  const int slack = relaxation.judge(bound);

  const bool real = wanted < relaxed.count;
  if (real && group.member == 0) {
    relaxed.nodes[at] = node;
    relaxed.slack[at] = static_cast<Fixed>(slack);
  }
  if (!real || slack < 0) return;
  for (int line = group.member; line < board.line_count(); line += group.members) {
    relaxed.verdicts[static_cast<size_t>(line) * relaxed.count + at] = static_cast<Fixed>(sums[line]);
  }
  for (int index = group.member; index < granules; index += group.members) {
    Granule granule;
    for (int within = 0; within < FieldOffsets::granule; ++within) {
      granule.values[within] = static_cast<Fixed>(fields[index * FieldOffsets::granule + within]);
    }
    relaxed.inherited[at * granules + index] = granule;
  }
}

// A thread for each child that a node may have.
template <class Mask>
__global__ void divide(const __grid_constant__ Board board, int bound, Relaxed relaxed, Top top, unsigned* parents,
                       Node* leaves, Born* born) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned at = thread / 2;
  const int which = static_cast<int>(thread % 2);
  if (at >= static_cast<unsigned>(relaxed.count) || relaxed.slack[at] < 0) return;
  const auto verdict = [&](int line) { return relaxed.verdicts[static_cast<size_t>(line) * relaxed.count + at]; };
  BasicNode<Mask> node = relaxed.nodes[at].as<Mask>();
  const Fork fork = choose_fork(board, node, bound, relaxed.slack[at], verdict);
  if (which >= fork.children() || !descend(board, node, fork, which, bound)) return;
  if (is_leaf(board, node)) {
    leaves[atomicAdd(&born->leaves, 1)] = node.template as<u128>();
  } else {
    const unsigned place = atomicAdd(&born->children, 1);
    top.nodes[place] = node.template as<u128>();
    parents[place] = at;
  }
}

// A warp per child.
__global__ void bequeath(int granules, Relaxed relaxed, Top top, const unsigned* parents, unsigned children) {
  const size_t child = (blockIdx.x * blockDim.x + threadIdx.x) / gpu::warp_size;
  if (child >= children) return;
  const Granule* const from = relaxed.inherited + size_t{parents[child]} * granules;
  Granule* const to = top.inherited + child * granules;
  for (int at = threadIdx.x % gpu::warp_size; at < granules; at += gpu::warp_size) to[at] = from[at];
}

// A whole warp's worth if two such blocks fit a multiprocessor, so that one can work while the other waits.
int lanes_for(const Board& board, const Gpu& device) {
  int lanes = gpu::warp_size;
  while (lanes > 4 && 2 * Shared(board, lanes).bytes > device.shared_memory) lanes /= 2;
  lanes = gpu::tuning("LINES_LANES", lanes, {4, 8, 16, gpu::warp_size});
  while (Shared(board, lanes).bytes > device.shared_memory) lanes /= 2;
  return lanes;
}

class GpuFrontier final : public Frontier {
 public:
  GpuFrontier(const Board& board, const Gpu& device)
      : board_(board),
        device_(device),
        memory_(gpu::free_memory() / 8),
        inherited_(FieldOffsets(board).inherited / FieldOffsets::granule) {
    clear();
  }

  // A root soon has many descendants. Few at a time keeps the parts' deliveries frequent.
  size_t wanted_nodes() const override { return size_ < batch_ ? divide_up<size_t>(batch_ - size_, 8) : 0; }

  void push(std::span<const Node> roots) override {
    gpu::copy(stack_.data() + size_, roots.data(), roots.size(), cudaMemcpyHostToDevice);
    size_ += roots.size();
  }

  size_t size() const override { return size_; }
  int steps_between_looks() const override { return 32; }
  std::span<const Node> nodes() override { return copy_ = stack_.download(0, size_); }

  // Each chunk starts here, so this is where the launch shape may change.
  void clear() override {
    size_ = 0;
    lanes_ = lanes_for(board_, device_);
    team_ = gpu::tuning("LINES_TEAM", divide_up(board_.size.rows, 2), {4, 8, 16});
    batch_ = static_cast<size_t>(gpu::tuning("LINES_BLOCKS", 4, {2, 4, 8, 16})) * device_.multiprocessors * lanes_;
    // Each step of one node goes a line deeper, so it can always be taken within line_count() places.
    capacity_ = board_.line_count() + 2 * batch_ + std::min(30 * batch_, memory_ / (inherited_ * sizeof(Granule)));
    stack_.reset(capacity_);
    stack_fields_.reset(capacity_ * inherited_);
    relaxed_.reset(batch_);
    relaxed_fields_.reset(batch_ * inherited_);
    verdicts_.reset(batch_ * board_.line_count());
    slack_.reset(batch_);
    parents_.reset(2 * batch_);
    leaves_.reset(2 * batch_);
  }

  size_t step(int bound, std::vector<Node>& leaves) override {
    if (size_ == 0) return 0;
    // A step adds at most one node for each that it takes, so steps shrink as the stack fills.
    const size_t room = capacity_ - std::min(capacity_, size_ + board_.line_count());
    const size_t count = std::min({size_, batch_, std::max<size_t>(room / 4, 1)});
    size_ -= count;
    const Top top{stack_.data() + size_, stack_fields_.data() + size_ * inherited_};
    const Relaxed relaxed{relaxed_.data(), relaxed_fields_.data(), verdicts_.data(), slack_.data(),
                          static_cast<int>(count)};
    constexpr size_t threads = 128;

    // A small step is spread over all the multiprocessors, with more threads for each node.
    int lanes = lanes_;
    while (lanes > 2 && count <= static_cast<size_t>(device_.multiprocessors) * lanes / 2) lanes /= 2;
    const int members = std::min(team_ * lanes_ / lanes, most_threads / lanes);
    gpu::launch(relax, {divide_up<size_t>(count, lanes), lanes * members, Shared(board_, lanes).bytes}, board_, lanes,
                bound, top, relaxed);
    gpu::launch(board_.is_narrow() ? divide<u64> : divide<u128>, {divide_up(2 * count, threads), threads}, board_,
                bound, relaxed, top, parents_.data(), leaves_.data(), born_.zero(1));
    const Born born = born_.download(0, 1)[0];
    const std::vector<Node> found = leaves_.download(0, born.leaves);
    leaves.insert(leaves.end(), found.begin(), found.end());
    gpu::launch(bequeath, {divide_up(size_t{born.children} * gpu::warp_size, threads), threads},
                static_cast<int>(inherited_), relaxed, top, parents_.data(), born.children);
    size_ += born.children;
    return count;
  }

 private:
  Board board_;
  Gpu device_;
  size_t memory_;     // for the stack's fields
  size_t inherited_;  // granules for each node
  int lanes_ = 0;
  int team_ = 0;  // threads for each node of a full block
  size_t batch_ = 0;
  size_t capacity_ = 0;
  size_t size_ = 0;
  gpu::Buffer<Node> stack_, relaxed_, leaves_;
  gpu::Buffer<Granule> stack_fields_, relaxed_fields_;
  gpu::Buffer<Fixed> verdicts_, slack_;
  gpu::Buffer<unsigned> parents_;
  gpu::Buffer<Born> born_;
  std::vector<Node> copy_;
};

}  // namespace

std::unique_ptr<Frontier> make_gpu_frontier(const Board& board, const Gpu& device) {
  return std::make_unique<GpuFrontier>(board, device);
}

}  // namespace queens::lines
