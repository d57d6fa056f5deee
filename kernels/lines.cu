// The stack of nodes stays on the device, and a step takes tens of thousands from its top. One kernel relaxes them, a
// second branches, and a third hands each child its parent's fields. Every node costs the same, so no warp waits for
// another, and a launch lasts about a millisecond.
#include "kernels/lines.hpp"

#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include "common/lines/branch.hpp"
#include "kernels/device.hpp"
#include "kernels/launch.cuh"
#include "kernels/lines_lanes.cuh"

namespace queens::lines {
namespace {

constexpr int most_members = max_side / 2;

// A step's nodes, between its kernels.
struct Relaxed {
  Node* nodes;
  Fixed* inherited;
  Fixed* verdicts;  // by line, then by node
  Fixed* slack;
  int count;
};

// The top of the stack: the step's nodes on the way in, and their children on the way out.
struct Top {
  Node* nodes;
  Fixed* inherited;
};

struct Born {
  unsigned children = 0;
  unsigned leaves = 0;
};

// A block's shared memory, by byte offset. The fields of its nodes are interleaved, so a warp reads adjacent words.
struct Shared {
  size_t sums, squares, fields, bytes;
  constexpr Shared(const Board& board, int lanes)
      : sums(lanes * sizeof(Node)),
        squares(sums + sizeof(int) * lanes * board.line_count()),
        fields(squares + sizeof(u32) * 2 * max_side),
        bytes(fields + sizeof(Fixed) * lanes * Layout(board).fields) {}
};

// A block takes `lanes` nodes. Each has a team of threads, who divide its rows and lines between them.
__global__ void __launch_bounds__(gpu::warp_size* most_members)
    relax(const __grid_constant__ Board board, int lanes, int bound, Top top, Relaxed relaxed) {
  const Layout layout(board);
  const Shared offsets(board, lanes);
  auto* const memory = gpu::dynamic_shared<unsigned char>();
  auto* const nodes = reinterpret_cast<Node*>(memory);
  auto* const slots = reinterpret_cast<u32*>(memory + offsets.squares);
  auto* const cells = slots + max_side;
  const int lane = threadIdx.x % lanes;
  const Team team{static_cast<int>(threadIdx.x) / lanes, static_cast<int>(blockDim.x) / lanes};
  const Field fields{reinterpret_cast<Fixed*>(memory + offsets.fields) + lane, lanes};
  const Sums sums{reinterpret_cast<int*>(memory + offsets.sums) + lane, lanes};

  // Spare lanes repeat the last node, and write nothing.
  const int wanted = static_cast<int>(blockIdx.x) * lanes + lane;
  const size_t at = std::min(wanted, relaxed.count - 1);
  team.each(1, [&](int) { nodes[lane] = top.nodes[at]; });
  const Node& node = nodes[lane];
  for (int row = threadIdx.x; row < board.size.rows; row += blockDim.x) {
    slots[row] = cells[row] = 0;
    for (int other = 0; other < lanes; ++other) {
      slots[row] |= nodes[other].slots_in(board, row);
      cells[row] |= nodes[other].cells_in(board, row);
    }
  }
  team.each(layout.inherited / Layout::granule, [&](int index) {
    Granule granule{};
    if (node.warm) granule = reinterpret_cast<const Granule*>(top.inherited + at * layout.inherited)[index];
    for (int within = 0; within < Layout::granule; ++within) {
      const int field = index * Layout::granule + within;
      fields.set(field, node.warm ? granule.values[within] : layout.cold(board, field));
    }
  });
  for (int family = 0; family < family_count; ++family) {
    team.each(board.lines(family), [&](int index) {
      fields.set(layout.status + board.first(family) + index, status_of(board, node, {family, index}));
    });
  }

  const Relaxation relaxation(board, layout, team, fields, sums, slots, cells);
  const Steps steps = steps_for(board, node);
  relaxation.improve(steps.share, steps.weight, steps.bonus, steps.toll);
  const int slack = relaxation.judge(bound);

  const bool real = wanted < relaxed.count;
  if (real && team.member == 0) {
    relaxed.nodes[at] = node;
    relaxed.slack[at] = static_cast<Fixed>(slack);
  }
  if (!real || slack < 0) return;
  for (int line = team.member; line < board.line_count(); line += team.members) {
    relaxed.verdicts[static_cast<size_t>(line) * relaxed.count + at] = static_cast<Fixed>(fields[layout.terms + line]);
  }
  for (int index = team.member; index < layout.inherited / Layout::granule; index += team.members) {
    Granule granule;
    for (int within = 0; within < Layout::granule; ++within) {
      granule.values[within] = static_cast<Fixed>(fields[index * Layout::granule + within]);
    }
    reinterpret_cast<Granule*>(relaxed.inherited + at * layout.inherited)[index] = granule;
  }
}

// A thread per node.
__global__ void divide(const __grid_constant__ Board board, int bound, Relaxed relaxed, Top top, unsigned* parents,
                       Node* leaves, Born* born) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= static_cast<unsigned>(relaxed.count) || relaxed.slack[at] < 0) return;
  const auto verdict = [&](int line) { return relaxed.verdicts[static_cast<size_t>(line) * relaxed.count + at]; };
  branch(board, relaxed.nodes[at], bound, verdict, [&](const Node& child) {
    if (is_leaf(board, child)) {
      leaves[atomicAdd(&born->leaves, 1)] = child;
    } else {
      const unsigned place = atomicAdd(&born->children, 1);
      top.nodes[place] = child;
      parents[place] = at;
    }
  });
}

// A warp per child.
__global__ void bequeath(int inherited, Relaxed relaxed, Top top, const unsigned* parents, unsigned children) {
  const size_t child = (blockIdx.x * blockDim.x + threadIdx.x) / gpu::warp_size;
  if (child >= children) return;
  const auto* const from = reinterpret_cast<const Granule*>(relaxed.inherited + size_t{parents[child]} * inherited);
  auto* const to = reinterpret_cast<Granule*>(top.inherited + child * inherited);
  for (int at = threadIdx.x % gpu::warp_size; at < inherited / Layout::granule; at += gpu::warp_size) to[at] = from[at];
}

// A whole warp's worth if two such blocks fit a multiprocessor, so that one can work while the other waits.
int lanes_for(const Board& board, const Gpu& device) {
  int lanes = gpu::warp_size;
  while (lanes > 4 && 2 * Shared(board, lanes).bytes > device.shared_memory) lanes /= 2;
  return lanes;
}

class GpuFrontier final : public Frontier {
 public:
  GpuFrontier(const Board& board, const Gpu& device)
      : board_(board),
        inherited_(Layout(board).inherited),
        lanes_(lanes_for(board, device)),
        batch_(size_t{4} * device.multiprocessors * lanes_),
        // Each step of one node goes a line deeper, so it can always be taken within line_count() places.
        capacity_(board.line_count() + 2 * batch_ +
                  std::min(30 * batch_, gpu::free_memory() / 8 / (inherited_ * sizeof(Fixed)))),
        stack_(capacity_),
        stack_fields_(capacity_ * inherited_),
        relaxed_(batch_),
        relaxed_fields_(batch_ * inherited_),
        verdicts_(batch_ * board.line_count()),
        slack_(batch_),
        parents_(2 * batch_),
        leaves_(2 * batch_),
        born_(1) {}

  // A root soon has many descendants. Few at a time keeps the parts' deliveries frequent.
  size_t appetite() const override { return size_ < batch_ ? divide_up<size_t>(batch_ - size_, 8) : 0; }

  void push(std::span<const Node> roots) override {
    thrust::copy(roots.data(), roots.data() + roots.size(), stack_.begin() + size_);
    size_ += roots.size();
  }

  std::span<const Node> nodes() override {
    copy_.resize(size_);
    thrust::copy_n(stack_.begin(), size_, copy_.data());
    return copy_;
  }

  void clear() override { size_ = 0; }

  void step(int bound, std::vector<Node>& leaves) override {
    if (size_ == 0) return;
    // A step adds at most one node for each that it takes, so steps shrink as the stack fills.
    const size_t room = capacity_ - std::min(capacity_, size_ + board_.line_count());
    const size_t count = std::min({size_, batch_, std::max<size_t>(room / 4, 1)});
    size_ -= count;
    const Top top{raw(stack_) + size_, raw(stack_fields_) + size_ * inherited_};
    const Relaxed relaxed{raw(relaxed_), raw(relaxed_fields_), raw(verdicts_), raw(slack_), static_cast<int>(count)};
    const int members = divide_up(board_.size.rows, 2);
    constexpr size_t threads = 128;

    born_[0] = Born{};
    gpu::launch(relax, {divide_up<size_t>(count, lanes_), lanes_ * members, Shared(board_, lanes_).bytes}, board_,
                lanes_, bound, top, relaxed);
    gpu::launch(divide, {divide_up(count, threads), threads}, board_, bound, relaxed, top, raw(parents_), raw(leaves_),
                raw(born_));
    gpu::wait();
    const Born born = born_[0];
    gpu::launch(bequeath, {divide_up(size_t{born.children} * gpu::warp_size, threads), threads},
                static_cast<int>(inherited_), relaxed, top, raw(parents_), born.children);
    size_ += born.children;
    leaves.resize(leaves.size() + born.leaves);
    thrust::copy_n(leaves_.begin(), born.leaves, leaves.data() + leaves.size() - born.leaves);
  }

 private:
  template <class Element>
  static Element* raw(thrust::device_vector<Element>& buffer) {
    return thrust::raw_pointer_cast(buffer.data());
  }

  Board board_;
  size_t inherited_;
  int lanes_;
  size_t batch_;
  size_t capacity_;
  size_t size_ = 0;
  thrust::device_vector<Node> stack_;
  thrust::device_vector<Fixed> stack_fields_;
  thrust::device_vector<Node> relaxed_;
  thrust::device_vector<Fixed> relaxed_fields_, verdicts_, slack_;
  thrust::device_vector<unsigned> parents_;
  thrust::device_vector<Node> leaves_;
  thrust::device_vector<Born> born_;
  std::vector<Node> copy_;
};

}  // namespace

std::unique_ptr<Frontier> make_gpu_frontier(const Board& board, const Gpu& device) {
  return std::make_unique<GpuFrontier>(board, device);
}

}  // namespace queens::lines
