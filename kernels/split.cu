#include "kernels/split.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "kernels/buffer.cuh"
#include "kernels/split_join.cuh"
#include "kernels/tuning.hpp"
#include "queens/errors.hpp"

namespace queens::split {
namespace {

constexpr int plain_threads = 128;
gpu::LaunchShape one_thread_each(u64 items) { return {divide_up<u64>(items, plain_threads), plain_threads}; }

// There is no atomic addition of 128 bits, so a part's sum is kept as sums of 32-bit limbs.
constexpr int limbs = 4;

__device__ void add_from_warp(unsigned long long* sum, u64 own) {
  for (int step = gpu::warp_size / 2; step > 0; step /= 2) own += __shfl_down_sync(gpu::whole_warp, own, step);
  if (threadIdx.x % gpu::warp_size == 0 && own != 0) atomicAdd(sum, own);
}

// Each thread sums its share of one product's cells, in full width.
__global__ void multiply_out(const DeviceBatch::Product* products, const Term* terms, const Cell* cells,
                             const u32* counts, unsigned long long* sums) {
  const DeviceBatch::Product& product = products[blockIdx.x];
  Count total = 0;
  for (u32 i = threadIdx.x; i < product.cells; i += blockDim.x) {
    const Cell cell = cells[product.first_cell + i];
    const auto count = [&](int colour, u64 shape) {
      return counts[product.planes[colour] + shape * product.plane_size[colour] + cell.at[colour]];
    };
    for (const Term* term = terms + product.first_term; term < terms + product.first_term + product.terms; ++term) {
      u64 partners = 0;
      for (u32 rest = term->partners; rest != 0; rest &= rest - 1) partners += count(1, lowest_index(rest));
      if (partners != 0) total += Count{partners * term->weights[product.kind]} * count(0, term->shape);
    }
  }
  for (int limb = 0; limb < limbs; ++limb) {
    add_from_warp(sums + limbs * product.part + limb, static_cast<u32>(total >> 32 * limb));
  }
}

__global__ void sum_counts(const u32* counts, u64 size, unsigned long long* sum) {
  u64 own = 0;
  for (u64 at = global_thread(); at < size; at += gridDim.x * blockDim.x) own += counts[at];
  add_from_warp(sum, own);
}

using JoinKernel = void (*)(JoinLaunch);
constexpr std::array<JoinKernel, 7> join_kernels = {join_tiles<0>, nullptr,       join_tiles<2>, join_tiles<3>,
                                                    join_tiles<4>, join_tiles<5>, join_tiles<6>};

}  // namespace

struct DeviceCounter::State {
  Gpu gpu;
  TileLayout layout;
  gpu::Buffer<TileHead> heads;
  gpu::Buffer<TileRow> rows;
  gpu::Buffer<Cell> cells;

  gpu::Buffer<DeviceBatch::List> lists;
  gpu::Buffer<u32> column_sets, first_seeds, list_of, seed_starts, lengths, first_words, users;
  gpu::Buffer<u64> codes, diagonals;
  gpu::Buffer<DeviceBatch::Join> joins;
  gpu::Buffer<u32> first_blocks, counts;
  gpu::Buffer<unsigned long long> totals;
  u64 probes_tested = 0;
  gpu::Buffer<DeviceBatch::Product> products;
  gpu::Buffer<Term> terms;
  gpu::Buffer<unsigned long long> sums;

  ProbeLists list(const DeviceBatch& batch);
  void join(const DeviceBatch& batch, const ProbeLists& probes);
  std::vector<Count> reduce(const DeviceBatch& batch);
};

ProbeLists DeviceCounter::State::list(const DeviceBatch& batch) {
  std::vector<u32> seed_offsets{0};
  std::vector<u32> owners;
  for (u32 number = 0; number < batch.lists.size(); ++number) {
    for (u32 group = 0; group < batch.lists[number].groups; ++group) {
      seed_offsets.push_back(seed_offsets.back() + seeds_per_group(batch.lists[number].rows.queens));
      owners.push_back(number);
    }
  }
  ProbeLists all{lists.upload(batch.lists), column_sets.upload(batch.column_sets), first_seeds.upload(seed_offsets),
                 list_of.upload(owners),    static_cast<u32>(owners.size()),       seed_offsets.back()};
  all.seed_starts = seed_starts.zero(all.seeds + 1);
  all.lengths = lengths.zero(all.groups);
  all.first_words = first_words.zero(all.groups + 1);
  gpu::launch(list_probes<false>, one_thread_each(all.seeds), all);
  gpu::launch(count_words, one_thread_each(all.groups), all);

  all.words = first_words.download(all.groups, 1)[0];
  all.codes = codes.reset(u64{32} * all.words);
  all.diagonals = diagonals.zero(u64{32} * all.words);
  all.users = users.reset(u64{all.words} * (layout.rows() - 1));
  gpu::launch(list_probes<true>, one_thread_each(all.seeds), all);
  gpu::launch(transpose_probes, one_thread_each(u64{64} * all.words), all, layout);
  return all;
}

void DeviceCounter::State::join(const DeviceBatch& batch, const ProbeLists& probes) {
  const int most_threads = gpu::tuning("SPLIT_THREADS", most_join_threads, {128, 256, most_join_threads});
  const bool use_tables = gpu::tuning("SPLIT_TABLES", 1, {0, 1}) != 0;
  // A launch for each kernel and block size. A block has no more warps than its groups can occupy.
  std::map<std::pair<int, int>, std::vector<DeviceBatch::Join>> launches;
  for (const DeviceBatch::Join& each : batch.joins) {
    const DeviceBatch::List& probing = batch.lists[each.list];
    const int warps = static_cast<int>(std::bit_ceil(divide_up<u32>(probing.groups, each.by_hit ? 1 : staged_groups)));
    int threads = gpu::warp_size * std::min(warps, most_threads / gpu::warp_size);
    int tables = use_tables ? std::max(2, divide_up(probing.rows.queens, 2)) : 0;
    // A small shared memory first costs warps, and then the tables.
    const auto fits = [&](int size) { return join_shared_bytes(tables, layout, size) <= gpu.shared_memory; };
    if (!fits(std::min(threads, most_join_threads / 4))) tables = 0;
    while (threads > gpu::warp_size && !fits(threads)) threads -= gpu::warp_size;
    launches[{tables, threads}].push_back(each);
  }

  counts.zero(batch.counts);
  totals.zero(3);
  for (const auto& [kind, list] : launches) {
    const auto [tables, threads] = kind;
    std::vector<u32> blocks{0};
    for (const DeviceBatch::Join& each : list) blocks.push_back(blocks.back() + each.tiles);
    const JoinLaunch launch{probes,
                            joins.upload(list),
                            first_blocks.upload(blocks),
                            static_cast<u32>(list.size()),
                            heads.data(),
                            rows.data(),
                            layout,
                            counts.data(),
                            totals.data()};
    gpu::launch(join_kernels[tables], {blocks.back(), threads, join_shared_bytes(tables, layout, threads)}, launch);
  }
  gpu::launch(sum_counts, one_thread_each(divide_up<u64>(batch.counts, 64)), counts.data(), batch.counts,
              totals.data() + 2);
  const auto sum = totals.download(0, 3);
  probes_tested += sum[1];
  if (sum[2] != sum[0]) throw Mismatch("the counts on the GPU do not add up to its hits");
}

std::vector<Count> DeviceCounter::State::reduce(const DeviceBatch& batch) {
  std::vector<Count> subtotals(batch.products.back().part + 1);
  gpu::launch(multiply_out, {batch.products.size(), plain_threads}, products.upload(batch.products),
              terms.upload(batch.terms), cells.data(), counts.data(), sums.zero(limbs * subtotals.size()));
  const auto by_limb = sums.download(0, sums.size());
  for (size_t at = 0; at < by_limb.size(); ++at) subtotals[at / limbs] += Count{by_limb[at]} << 32 * (at % limbs);
  return subtotals;
}

DeviceCounter::DeviceCounter(const Gpu& gpu, TileLayout layout) : state_(std::make_unique<State>()) {
  state_->gpu = gpu;
  state_->layout = layout;
}

DeviceCounter::~DeviceCounter() = default;

u32 DeviceCounter::add_tiles(std::span<const TileHead> heads, std::span<const TileRow> rows) {
  state_->rows.append(rows);
  return static_cast<u32>(state_->heads.append(heads));
}

u64 DeviceCounter::add_cells(std::span<const Cell> cells) { return state_->cells.append(cells); }

u64 DeviceCounter::resident_bytes() const {
  return state_->heads.bytes() + state_->rows.bytes() + state_->cells.bytes();
}

void DeviceCounter::forget_residents() {
  state_->heads.reset(0);
  state_->rows.reset(0);
  state_->cells.reset(0);
}

u64 DeviceCounter::take_probes_tested() { return std::exchange(state_->probes_tested, 0); }

std::vector<Count> DeviceCounter::run(const DeviceBatch& batch) {
  if (batch.products.empty()) return {};
  state_->join(batch, state_->list(batch));
  return state_->reduce(batch);
}

}  // namespace queens::split
