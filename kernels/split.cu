#include "kernels/split.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "kernels/buffer.cuh"
#include "kernels/launch_sizer.hpp"
#include "kernels/split_join.cuh"
#include "kernels/split_reduce.cuh"
#include "kernels/tuning.hpp"
#include "queens/errors.hpp"

namespace queens::split {
namespace {

struct JoinKernel {
  int tables;
  bool by_hit;
  void (*function)(JoinLaunch);
};
constexpr std::array<JoinKernel, 5> join_kernels{{{0, false, join_tiles<0, false>},
                                                  {3, false, join_tiles<3, false>},
                                                  {4, false, join_tiles<4, false>},
                                                  {0, true, join_tiles<0, true>},
                                                  {4, true, join_tiles<4, true>}}};

enum Total { total_hits, total_probes, total_counts, total_kinds };

}  // namespace

// Joins of the same shape are launched together.
struct JoinShape {
  size_t kernel = 0;
  int queens = 0;
  int threads = 0;
  u32 slab_groups = 0;
  u32 queue_capacity = 0;
  auto operator<=>(const JoinShape&) const = default;
};

struct DeviceCounter::State {
  State(Gpu card, TileLayout tile_layout, DiagonalShift tile_window, bool trial)
      : gpu(std::move(card)), layout(tile_layout), window(tile_window), every_kernel(trial) {}

  Listing list(const DeviceJoins& all, std::vector<u32>& lengths_by_list);
  JoinShape shape_of(const DeviceJoins::Join& join, const DeviceJoins::List& probing, u32 length);
  void launch(const JoinShape& shape, JoinLaunch arguments, u32 blocks, const std::function<void()>& poll);
  Planes planes() { return {words.data(), bytes.data()}; }

  const Gpu gpu;
  const TileLayout layout;
  const DiagonalShift window;
  const bool every_kernel;
  size_t next_kernel = 0;
  std::map<JoinShape, gpu::LaunchSizer> sizers;
  u64 probes_tested = 0;

  gpu::Parcel lists_parcel, starts_parcel, work_parcel;
  gpu::Buffer<u32> lengths, users, bundle_users, words;
  gpu::Buffer<Probe> probes, bundle_probes;
  gpu::Buffer<unsigned> bundle_lists_taken;
  gpu::Buffer<u8> bytes;
  gpu::Buffer<unsigned long long> totals, sums;
};

Listing DeviceCounter::State::list(const DeviceJoins& all, std::vector<u32>& lengths_by_list) {
  constexpr int threads = 128;
  std::vector<u32> first_warps{0};
  for (const DeviceJoins::List& each : all.lists) {
    const u64 warps = divide_up<u64>(u64{each.groups} * threads_per_group(each.rows.queens), gpu::warp_size);
    first_warps.push_back(first_warps.back() + static_cast<u32>(warps));
  }
  std::vector<ColumnCode> columns;
  for (LineSet set : all.column_sets) {
    ColumnCode& code = columns.emplace_back();
    for (int shift = 0; set != 0; set &= set - 1, shift += 4) code |= ColumnCode(lowest_index(set)) << shift;
  }
  Listing listing{.list_count = static_cast<u32>(all.lists.size()), .lengths = lengths.zero(columns.size())};
  std::tie(listing.lists, listing.columns, listing.first_warps) = lists_parcel.send(all.lists, columns, first_warps);
  const gpu::LaunchShape thread_per_prefix{divide_up<u32>(first_warps.back(), threads / gpu::warp_size), threads};
  gpu::launch(list_probes<false>, thread_per_prefix, listing);

  const std::vector<u32> counted = lengths.download(0, lengths.size());
  std::vector<u32> list_starts;
  std::vector<u32> group_starts;
  u64 end = 0;
  for (const DeviceJoins::List& each : all.lists) {
    list_starts.push_back(static_cast<u32>(end));
    group_starts.push_back(static_cast<u32>(end));
    for (const u32 length : std::span(counted).subspan(each.first_group, each.groups)) {
      group_starts.push_back(static_cast<u32>(end += length));
    }
    lengths_by_list.push_back(group_starts.back() - list_starts.back());
    end = divide_up<u64>(end, Listing::listed_unit) * Listing::listed_unit;
  }
  if (end >> 31 != 0) throw std::logic_error("too many probes were listed at once");
  std::tie(listing.list_starts, listing.group_starts) = starts_parcel.send(list_starts, group_starts);
  listing.all = {probes.reset(end), users.reset(end), static_cast<u32>(end / 32)};
  gpu::launch(list_probes<true>, thread_per_prefix, listing);
  gpu::launch(mark_listed_users,
              {end / Listing::listed_unit, Listing::listed_unit / marked_words, sizeof(SquareWindows)}, listing,
              window);
  return listing;
}

JoinShape DeviceCounter::State::shape_of(const DeviceJoins::Join& join, const DeviceJoins::List& probing, u32 length) {
  const int queens = probing.rows.queens;
  const std::string way = join.by_hit ? "SPLIT_HIT_" : "SPLIT_";
  JoinShape shape{.queens = queens, .slab_groups = join.by_hit ? 2 * most_slab_groups : most_slab_groups};
  const double survivors = join.passing * length / divide_up(probing.groups, shape.slab_groups);

  // Tables halve the look-ups, but cost as much to fill as a few hundred probes, and leave room for fewer blocks.
  const bool wants_tables =
      survivors >= gpu::tuning(way + "TABLES_FROM", join.by_hit ? 1000 : 500, {0, 500, 1000, 2000, 1 << 30});
  int tables = !wants_tables || queens <= 4 ? 0 : queens <= 6 && !join.by_hit ? 3 : 4;
  bool by_hit = join.by_hit;
  if (every_kernel) {
    const JoinKernel& next = join_kernels[next_kernel++ % join_kernels.size()];
    tables = next.tables;
    by_hit = next.by_hit;
    shape.slab_groups = most_slab_groups;
  }

  // The queue takes what is left of a block's share of a multiprocessor.
  const auto capacity_for = [&](size_t blocks) {
    constexpr size_t reserved = 1024;  // for each block, by the driver
    const size_t share = (gpu.shared_memory + reserved) / blocks - reserved;
    const size_t fixed = JoinOffsets(by_hit, tables, layout, queens).end(0);
    const size_t fitting = (share - std::min(share, fixed)) / sizeof(Probe) / marked_probes * marked_probes;
    return static_cast<u32>(std::min<size_t>(fitting, most_queue_capacity));
  };
  constexpr u32 short_queue = 1024;
  if (capacity_for(1) < short_queue) tables = 0;
  size_t blocks = by_hit && tables == 0 ? 6 : by_hit ? 3 : 2;
  while (blocks > 1 && capacity_for(blocks) < short_queue) --blocks;
  shape.queue_capacity = capacity_for(blocks);
  if (shape.queue_capacity == 0) throw std::runtime_error("the card has too little shared memory");

  shape.threads = gpu::tuning(way + "THREADS", 256, {64, 128, 256});
  if (blocks > 3) shape.threads /= 2;
  if (survivors < 32 && probing.groups <= 32) shape.threads = gpu::warp_size;
  const auto matches = [&](const JoinKernel& kernel) { return kernel.tables == tables && kernel.by_hit == by_hit; };
  shape.kernel = std::ranges::find_if(join_kernels, matches) - join_kernels.begin();
  return shape;
}

void DeviceCounter::State::launch(const JoinShape& shape, JoinLaunch arguments, u32 blocks,
                                  const std::function<void()>& poll) {
  const JoinKernel& kernel = join_kernels[shape.kernel];
  const size_t shared_bytes = JoinOffsets(kernel.by_hit, kernel.tables, layout, shape.queens).end(shape.queue_capacity);
  arguments.slab_groups = shape.slab_groups;
  arguments.queue_capacity = shape.queue_capacity;

  constexpr u32 longest_copy = 1 << 16;
  const u32 at_once = gpu.multiprocessors * gpu::resident_blocks(kernel.function, shape.threads, shared_bytes);
  BundleLists& lists = arguments.bundle_lists;
  lists.count = std::min(at_once, blocks);
  const u32 room =
      std::min({longest_copy, 32 * arguments.listing.all.words, static_cast<u32>(gpu.memory / 1024 / at_once + 1)});
  lists.capacity = divide_up(room, shape.queue_capacity) * shape.queue_capacity;
  lists.probes = bundle_probes.reset(size_t{lists.count} * lists.capacity);
  lists.users = bundle_users.reset(size_t{lists.count} * lists.capacity);
  lists.taken = bundle_lists_taken.zero(lists.count);

  gpu::LaunchSizer& sizer = sizers.try_emplace(shape, 16 * at_once).first->second;
  while (arguments.first_block < blocks) {
    poll();
    const u32 left = blocks - arguments.first_block;
    const auto count = static_cast<u32>(divide_up<u64>(left, divide_up<u64>(left, sizer.size())));
    sizer.time(count, [&] {
      gpu::launch(kernel.function, {count, shape.threads, shared_bytes}, arguments);
      gpu::wait();
    });
    arguments.first_block += count;
  }
}

DeviceCounter::DeviceCounter(const Gpu& gpu, TileLayout layout, DiagonalShift window, bool every_kernel)
    : state_(std::make_unique<State>(gpu, layout, window, every_kernel)) {}

DeviceCounter::~DeviceCounter() = default;

void DeviceCounter::open_planes(u32 counts) {
  state_->words.zero(counts);
  state_->bytes.zero(counts);
  state_->totals.zero(total_kinds);
}

void DeviceCounter::join(const DeviceJoins& joins, const std::function<void()>& poll) {
  if (joins.joins.empty()) return;
  State& state = *state_;
  std::vector<u32> lengths;
  const Listing listing = state.list(joins, lengths);
  std::map<JoinShape, std::vector<DeviceJoins::Join>> by_shape;
  for (const DeviceJoins::Join& each : joins.joins) {
    if (lengths[each.list] > 0)
      by_shape[state.shape_of(each, joins.lists[each.list], lengths[each.list])].push_back(each);
  }
  for (const auto& [shape, alike] : by_shape) {
    std::vector<u32> first_blocks{0};
    for (const DeviceJoins::Join& each : alike) {
      const u32 slabs = divide_up(joins.lists[each.list].groups, shape.slab_groups);
      first_blocks.push_back(first_blocks.back() + slabs * each.tiles.bundle_count);
    }
    JoinLaunch arguments{.listing = listing,
                         .join_count = static_cast<u32>(alike.size()),
                         .layout = state.layout,
                         .window = state.window,
                         .planes = state.planes(),
                         .totals = state.totals.data()};
    std::tie(arguments.joins, arguments.first_blocks) = state.work_parcel.send(alike, first_blocks);
    state.launch(shape, arguments, first_blocks.back(), poll);
  }
}

std::vector<Count> DeviceCounter::multiply_out(const DeviceProducts& products, u32 counts) {
  State& state = *state_;
  std::vector<Count> subtotals(products.parts);
  if (counts == 0) return subtotals;
  constexpr u32 quads_a_thread = 16;
  gpu::launch(settle_counts, {divide_up(counts / 4, quads_a_thread * reduce_threads), reduce_threads}, state.planes(),
              counts / 4, state.totals.data() + total_counts);

  std::vector<u32> first_blocks{0};
  for (const DeviceProducts::Stretch& stretch : products.stretches) {
    first_blocks.push_back(first_blocks.back() + stretch.terms * divide_up(stretch.count, ProductLaunch::block_cells));
  }
  ProductLaunch arguments{.stretch_count = static_cast<u32>(products.stretches.size()),
                          .counts = state.words.data(),
                          .sums = state.sums.zero(size_t{limbs} * products.parts)};
  std::tie(arguments.stretches, arguments.first_blocks, arguments.terms, arguments.partners) =
      state.work_parcel.send(products.stretches, first_blocks, products.terms, products.partners);
  gpu::launch(multiply_cells, {first_blocks.back(), reduce_threads}, arguments);
  gpu::zero(state.words.data(), counts);

  const auto totals = state.totals.download(0, total_kinds);
  state.totals.zero(total_kinds);
  state.probes_tested += totals[total_probes];
  if (totals[total_counts] != totals[total_hits]) throw Mismatch("the counts on the GPU do not add up to its hits");
  const auto by_limb = state.sums.download(0, state.sums.size());
  for (size_t at = 0; at < by_limb.size(); ++at) subtotals[at / limbs] += Count{by_limb[at]} << 32 * (at % limbs);
  return subtotals;
}

u64 DeviceCounter::take_probes_tested() { return std::exchange(state_->probes_tested, 0); }

}  // namespace queens::split
