// A depth-first search whose every step is a batch of up to a million nodes, a thread to each.
//
// All the nodes of a launch have the same depth and neighbouring threads hold siblings, so a warp reads the same table
// rows and runs the same loops, however lopsided the tree. `sift` puts each child to the quick test and stores nothing
// for the many that fail; `grow` examines the rest. A launch writes at most one record per thread, so no buffer can
// overflow, and nothing is summed on the card.
#include "kernels/squares.hpp"

#include <algorithm>
#include <vector>

#include "common/squares/branch.hpp"
#include "common/squares/gains.hpp"
#include "kernels/buffer.cuh"
#include "kernels/device.hpp"
#include "kernels/tuning.hpp"

namespace queens::squares {

// A frame that has children, and the number of the first among all the children of its level.
struct Parent {
  u64 first_child;
  u32 frame;
};

struct Pick {
  u32 frame;
  u32 child;
};

// One atomic addition numbers both a parent and its children, so the parents come out sorted by first child.
constexpr int children_bits = 40;
struct Counters {
  unsigned long long parents_and_children;
  unsigned picks;
  unsigned finished;
};

struct Level {
  gpu::Buffer<u64> frames;
  gpu::Buffer<Parent> parents;
  u32 parent_count = 0;
  u64 children = 0;
  u64 next_child = 0;
};

namespace {

constexpr int block_threads = 128;

// A record is a root's index and a node. A frame is a record and the order of the node's children.
constexpr std::size_t record_words(const Rules& rules) { return 1 + rules.node_words(); }
constexpr std::size_t frame_words(const Rules& rules) { return record_words(rules) + rules.candidates() / 4; }

__device__ void unpack_child(const Rules& rules, u64* frames, Pick pick, Node child) {
  u64* const frame = frames + pick.frame * frame_words(rules);
  const auto* const order = reinterpret_cast<const u16*>(frame + record_words(rules));
  make_child(rules, Node(rules, frame + 1), order, static_cast<int>(pick.child), child);
}

__global__ void __launch_bounds__(block_threads, 4)
    sift(Rules rules, int bound, u64* frames, const Parent* parents, u32 parent_count, u64 first, u32 count,
         Pick* picks, Counters* counters) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const u64 number = first + index;
  u32 low = 0;
  for (u32 high = parent_count; high - low > 1;) {
    const u32 middle = (low + high) / 2;
    (parents[middle].first_child <= number ? low : high) = middle;
  }
  const Pick pick{parents[low].frame, static_cast<u32>(number - parents[low].first_child)};

  std::array<u64, max_node_words> words;
  const Node node(rules, words.data());
  unpack_child(rules, frames, pick, node);
  CountedGains gains(rules);
  Reach reach;
  if (promising(rules, node, gains, bound, reach)) picks[atomicAdd(&counters->picks, 1U)] = pick;
}

// With no picks, `from` holds root nodes end to end; otherwise the frames of the level above.
__global__ void __launch_bounds__(block_threads, 4)
    grow(Rules rules, int bound, u64* from, const Pick* picks, u32 count, u64* frames, Parent* parents, u64* records,
         Counters* counters) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int node_words = rules.node_words();
  std::array<u64, max_node_words> words;
  const Node node(rules, words.data());
  u64 root = index;
  if (picks == nullptr) {
    for (int word = 0; word < node_words; ++word) words[word] = from[root * node_words + word];
  } else {
    root = from[picks[index].frame * frame_words(rules)];
    unpack_child(rules, from, picks[index], node);
  }

  u64* record = frames + index * frame_words(rules);
  CountedGains gains(rules);
  const int children = examine(rules, node, gains, bound, reinterpret_cast<u16*>(record + record_words(rules)));
  if (children == 0) return;
  if (children == finished) {
    record = records + atomicAdd(&counters->finished, 1U) * record_words(rules);
  } else {
    const u64 before = atomicAdd(&counters->parents_and_children, (1ULL << children_bits) + children);
    parents[before >> children_bits] = {before % (u64{1} << children_bits), index};
  }
  record[0] = root;
  for (int word = 0; word < node_words; ++word) record[1 + word] = words[word];
}

template <class Element>
const Element* upload(gpu::Buffer<Element>& buffer, const Element* table, std::size_t count) {
  return table == nullptr ? nullptr : buffer.upload({table, count});
}

gpu::LaunchShape thread_each(std::size_t count) {
  const int threads = gpu::tuning("SQUARES_THREADS", block_threads, {32, 64, block_threads});
  return {divide_up<std::size_t>(count, threads), threads};
}

}  // namespace

struct DeviceSearch::State {
  // Buffers grow on demand, since most levels of most trees are narrow. Their contents do not survive that.
  template <class Element>
  Element* room_for(std::size_t items, std::size_t each, gpu::Buffer<Element>& buffer) const {
    return buffer.size() < items * each ? buffer.reset(std::min(2 * items, width) * each) : buffer.data();
  }

  Counters read_counters() { return counters.download(0, 1)[0]; }

  // Examines `count` nodes into the next level down.
  void descend(int bound, u64* from, const Pick* from_picks, u32 count, const OnFinished& on_finished) {
    Level& level = levels[depth++];
    gpu::launch(grow, thread_each(count), rules, bound, from, from_picks, count,
                room_for(count, frame_words(rules), level.frames), room_for(count, 1, level.parents),
                room_for(count, record_words(rules), records), counters.data());
    const Counters counted = read_counters();
    level.parent_count = static_cast<u32>(counted.parents_and_children >> children_bits);
    level.children = counted.parents_and_children % (u64{1} << children_bits);
    level.next_child = 0;
    std::vector<u64> host_records = records.download(0, counted.finished * record_words(rules));
    for (std::size_t at = 0; at < host_records.size(); at += record_words(rules)) {
      on_finished(host_records[at], Node(rules, &host_records[at + 1]));
    }
  }

  Rules rules;  // pointing into the next four
  gpu::Buffer<u64> covers;
  gpu::Buffer<u64> coverers;
  gpu::Buffer<u64> conflicts;
  gpu::Buffer<u16> next;

  std::size_t width = 0;
  gpu::Buffer<u64> roots;
  u32 root_count = 0;
  std::vector<Level> levels;
  std::size_t depth = 0;  // the levels in use
  gpu::Buffer<Pick> picks;
  gpu::Buffer<u64> records;
  gpu::Buffer<Counters> counters;
};

DeviceSearch::DeviceSearch(const Rules& rules, std::size_t pieces, std::size_t widest)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  const std::size_t candidates = rules.candidates();
  state.rules = rules;
  state.rules.covers = upload(state.covers, rules.covers, (candidates + 1) * rules.words);
  state.rules.coverers = upload(state.coverers, rules.coverers, rules.area * rules.candidate_words());
  state.rules.conflicts = upload(state.conflicts, rules.conflicts, candidates * rules.candidate_words());
  state.rules.next = upload(state.next, rules.next, rules.area * direction_count);
  state.levels.resize(pieces + 1);
  // Two workers share a card. The three beyond the levels cover the roots, the picks and the records.
  const std::size_t bytes_per_node = (state.levels.size() + 3) * (sizeof(u64) * frame_words(rules) + sizeof(Parent));
  state.width = std::clamp<std::size_t>(gpu::free_memory() / 4 / bytes_per_node, 1, widest);
}

DeviceSearch::~DeviceSearch() = default;

std::size_t DeviceSearch::width() const { return state_->width; }

void DeviceSearch::start(std::span<const u64> roots) {
  State& state = *state_;
  state.root_count = static_cast<u32>(roots.size() / state.rules.node_words());
  state.roots.upload(roots);
  state.depth = 0;
}

bool DeviceSearch::step(int bound, const OnFinished& on_finished) {
  State& state = *state_;
  state.counters.zero(1);
  if (state.depth == 0) {
    state.descend(bound, state.roots.data(), nullptr, state.root_count, on_finished);
  } else {
    Level& level = state.levels[state.depth - 1];
    const auto count = static_cast<u32>(std::min<u64>(state.width, level.children - level.next_child));
    gpu::launch(sift, thread_each(count), state.rules, bound, level.frames.data(), level.parents.data(),
                level.parent_count, level.next_child, count, state.room_for(count, 1, state.picks),
                state.counters.data());
    level.next_child += count;
    const u32 picked = state.read_counters().picks;
    if (picked > 0) state.descend(bound, level.frames.data(), state.picks.data(), picked, on_finished);
  }
  while (state.depth > 0 && state.levels[state.depth - 1].next_child == state.levels[state.depth - 1].children) {
    --state.depth;
  }
  return state.depth > 0;
}

}  // namespace queens::squares
