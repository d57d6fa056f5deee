// Gathers adjacent parts into batches large enough to fill a GPU. Tiles are planned here on the host, on every core.
#include <chrono>
#include <future>
#include <map>

#include "host/engines/split/costs.hpp"
#include "host/engines/split/workers.hpp"
#include "kernels/device.hpp"
#include "kernels/split.hpp"
#include "kernels/tuning.hpp"

namespace queens::split {
namespace {

// In nanoseconds of one core, which keeps a batch to a fraction of a second on a GPU.
constexpr u64 batch_cost = 40'000'000'000;

class GpuWorker final : public Worker {
 public:
  GpuWorker(const Numbering& numbering, ListCache& cache, const Gpu& gpu, std::optional<Counting> counting)
      : numbering_(numbering),
        forced_(counting),
        lists_(cache),
        device_(gpu, {numbering.quarter_side()}),
        // Room for the other workers on this card, and for a buffer to grow.
        memory_(gpu::free_memory() / (u64{4} * workers_per_gpu)) {}

  void run(std::span<const Part> parts, Control& control) override {
    try {
      count(parts, control);
    } catch (const Cancelled&) {
      flush(control);
      forget_residents();
    }
  }

 private:
  void count(std::span<const Part> parts, Control& control) {
    for (const Part part : parts) {
      const Numbering::Unit unit = numbering_.locate(part.unit);
      if (&unit.run != run_ || cost_ >= batch_cost || bytes_ >= memory_) {
        flush(control);
        if (&unit.run != run_ || device_.resident_bytes() >= memory_) forget_residents();
        run_ = &unit.run;
      }
      if (control.cancelled()) break;
      lists_.move_to(part.unit, control);
      if (lists_.rows().terms.empty()) {
        control.deliver(part, {});
        continue;
      }
      add(part, control);
      cost_ += 1024 * unit.layer.cost(unit.run, unit.index) / unit.layer.parts(unit.run);
    }
    flush(control);
  }

  struct ResidentTiles {
    u32 first = 0;
    u32 count = 0;
  };
  struct ResidentColumns {
    std::shared_ptr<const Columns> columns;
    std::array<u64, cell_classes> first_cells{};
  };

  Counting counting(int queens) const {
    const int percent = gpu::tuning("SPLIT_HIT_PERCENT", usual_hit_percent, {55, usual_hit_percent, 101});
    return forced_.value_or(counting_for(numbering_.problem().size, queens, percent));
  }

  void forget_residents() {
    device_.forget_residents();
    tiles_.clear();
    columns_.clear();
  }

  void flush(Control& control) {
    if (!control.cancelled()) {
      const std::vector<Count> subtotals = device_.run(batch_);
      control.count_work(device_.take_probes_tested());
      for (size_t i = 0; i < parts_.size(); ++i) control.deliver(parts_[i], Tally::of(subtotals[i]));
    }
    batch_ = {};
    parts_.clear();
    probe_lists_.clear();
    cost_ = bytes_ = 0;
  }

  const ResidentColumns& resident_columns(u32 part, const Control& control) {
    const auto [entry, fresh] = columns_.try_emplace(part);
    if (fresh) {
      entry->second.columns = lists_.columns(part, control);
      for (int kind = 0; kind < cell_classes; ++kind)
        entry->second.first_cells[kind] = device_.add_cells(entry->second.columns->cells[kind]);
    }
    return entry->second;
  }

  // Plans and uploads the tiles that are not on the device yet, a wave of lists at a time.
  void send_tiles(std::span<const std::pair<Join, DeviceBatch::Join>> joins, Control& control) {
    std::map<ListKey, std::pair<const Join*, Counting>> missing;
    for (const auto& [join, placed] : joins) {
      if (!tiles_.contains(join.tiled))
        missing[join.tiled] = {&join, placed.by_hit ? Counting::by_hit : Counting::by_lane};
    }
    const auto start = std::chrono::steady_clock::now();
    while (!missing.empty() && !control.cancelled()) {
      std::vector<std::pair<ListKey, std::future<std::shared_ptr<const Tiles>>>> wave;
      while (!missing.empty() && wave.size() < lists_.planners()) {
        const auto next = missing.extract(missing.begin());
        wave.emplace_back(next.key(), std::async(std::launch::async, [this, &control, use = next.mapped()] {
                            return lists_.tiles(*use.first, use.second, control);
                          }));
      }
      for (auto& [key, planned] : wave) {
        const std::shared_ptr<const Tiles> tiles = planned.get();
        tiles_[key] = {device_.add_tiles(tiles->heads(), tiles->rows()), static_cast<u32>(tiles->heads().size())};
      }
    }
    control.exclude_setup(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  u32 probe_list(const ListKey& key) {
    const auto [entry, fresh] = probe_lists_.try_emplace(key, static_cast<u32>(batch_.lists.size()));
    if (fresh) {
      batch_.lists.push_back({key.quarter_rows(), static_cast<u32>(batch_.column_sets.size()), key.groups});
      const auto sets = std::span(key.family->sets).subspan(key.first, key.groups);
      batch_.column_sets.insert(batch_.column_sets.end(), sets.begin(), sets.end());
      const double slots = 32 + placements_per_group(key.family->queens, numbering_.problem().size);
      bytes_ += static_cast<u64>(32 * slots * key.groups);
    }
    return entry->second;
  }

  void add(Part part, Control& control) {
    const Rows& rows = lists_.rows();
    const ResidentColumns& resident = resident_columns(part.index, control);
    const Columns& columns = *resident.columns;
    DeviceBatch::Product product{static_cast<u32>(parts_.size()), static_cast<u32>(batch_.terms.size()),
                                 static_cast<u32>(rows.terms.size())};
    parts_.push_back(part);
    batch_.terms.insert(batch_.terms.end(), rows.terms.begin(), rows.terms.end());

    std::vector<std::pair<Join, DeviceBatch::Join>> joins;
    for (int colour = 0; colour < 2; ++colour) {
      const bool by_hit = counting(lists_.layer().scheme().queens(colour)) == Counting::by_hit;
      product.planes[colour] = batch_.counts;
      product.plane_size[colour] = columns.plane_size[colour];
      for (size_t shape = 0; shape < rows.shapes[colour].size(); ++shape, batch_.counts += columns.plane_size[colour]) {
        bytes_ += sizeof(u32) * columns.plane_size[colour];
        for (const Rectangle& rectangle : columns.rectangles[colour]) {
          if ((rows.needed(colour) >> shape & 1) == 0 || rectangle.empty()) continue;
          const Join join(rows.shapes[colour][shape], rectangle);
          joins.push_back({join,
                           {probe_list(join.probing), 0, 0, join.offset, batch_.counts + rectangle.offset,
                            rectangle.pitch, by_hit}});
        }
      }
    }
    send_tiles(joins, control);
    if (control.cancelled()) return;
    for (auto& [join, placed] : joins) {
      placed.first_tile = tiles_.at(join.tiled).first;
      placed.tiles = tiles_.at(join.tiled).count;
      if (placed.tiles > 0) batch_.joins.push_back(placed);
    }

    for (product.kind = 0; product.kind < cell_classes; ++product.kind) {
      const size_t cells = columns.cells[product.kind].size();
      for (size_t first = 0; first < cells; first += DeviceBatch::cells_per_product) {
        product.first_cell = resident.first_cells[product.kind] + first;
        product.cells = static_cast<u32>(std::min<size_t>(DeviceBatch::cells_per_product, cells - first));
        batch_.products.push_back(product);
      }
    }
  }

  const Numbering& numbering_;
  std::optional<Counting> forced_;
  ListCache::User lists_;
  DeviceCounter device_;
  u64 memory_;  // for a batch, and as much again for what is resident

  const Layer::Run* run_ = nullptr;
  std::map<ListKey, ResidentTiles> tiles_;
  std::map<u32, ResidentColumns> columns_;

  DeviceBatch batch_;
  std::vector<Part> parts_;
  std::map<ListKey, u32> probe_lists_;
  u64 cost_ = 0;
  u64 bytes_ = 0;
};

}  // namespace

std::unique_ptr<Worker> make_gpu_worker(const Numbering& numbering, ListCache& cache, const Gpu& gpu,
                                        std::optional<Counting> counting) {
  return std::make_unique<GpuWorker>(numbering, cache, gpu, counting);
}

}  // namespace queens::split
