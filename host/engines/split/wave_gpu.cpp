#include "host/engines/split/wave.hpp"

#include "host/engines/split/costs.hpp"
#include "host/model/assert.hpp"

namespace queens::split {
namespace {

// Calls visit(plane, size) for each.
template <class Visit>
void for_each_plane(const Batch& batch, const ResidentColumns& columns, Visit visit) {
  for (const Batch::Join& join : batch.joins) {
    for (const int plane : join.planes) {
      if (plane >= 0) visit(plane, columns.plane_size[join.colour]);
    }
  }
}

u64 counts_of(const Batch& batch, const ResidentColumns& columns) {
  u64 counts = 0;
  for_each_plane(batch, columns, [&](int /*plane*/, u32 size) { counts += size; });
  return counts;
}

}  // namespace

Wave::Wave(const Numbering& numbering, Residents& residents, const Gpu& gpu, bool every_kernel)
    : numbering_(numbering),
      residents_(residents),
      device_(gpu, {numbering.quarter_side()}, tile_window({numbering.quarter_side()}), every_kernel) {
  grow();
}

bool Wave::has_room_for(const Batch& batch, const ResidentColumns& columns) const {
  return used_counts_ == 0 || used_counts_ + counts_of(batch, columns) <= open_counts_;
}

// Small counts are over before they could use large planes.
void Wave::grow() {
  constexpr u64 first = 1 << 16;
  constexpr u64 enough = 1 << 28;
  wanted_counts_ = std::min({std::max(first, 16 * wanted_counts_), enough, residents_.most_counts()}) / 4 * 4;
}

PlaneStarts Wave::add_planes(const Batch& batch, std::shared_ptr<const ResidentColumns> columns, u32 first_part) {
  QUEENS_ASSERT(has_room_for(batch, *columns));
  if (const u64 needed = std::max(counts_of(batch, *columns), wanted_counts_);
      used_counts_ == 0 && needed > open_counts_) {
    QUEENS_ASSERT(needed < DeviceJoins::unwanted);
    device_.open_planes(static_cast<u32>(needed));
    open_counts_ = needed;
  }
  PlaneStarts starts(batch.uses.size());
  for_each_plane(batch, *columns, [&](int plane, u32 size) {
    starts[plane] = static_cast<u32>(std::exchange(used_counts_, used_counts_ + size));
  });

  const auto first_term = static_cast<u32>(products_.terms.size());
  for (const Batch::Product& product : batch.products) {
    const u32 part = first_part + static_cast<u32>(product.part);
    products_.parts = std::max(products_.parts, part + 1);
    products_.terms.push_back({part, starts[product.plane], static_cast<u32>(products_.partners.size()),
                               static_cast<u32>(product.partners.size()), product.weights});
    for (const int partner : product.partners) products_.partners.push_back(starts[partner]);
  }
  for (u32 kind = 0; kind < cell_classes; ++kind) {
    if (columns->cells[kind] == 0) continue;
    products_.stretches.push_back({static_cast<const Cell*>(columns->memory.starts[kind]), columns->cells[kind], kind,
                                   first_term, static_cast<u32>(batch.products.size())});
  }
  columns_.push_back(std::move(columns));
  return starts;
}

u32 Wave::list_for(const ListKey& key, DiagonalShift offset) {
  DeviceJoins& joins = unsent_.joins;
  const auto [entry, fresh] =
      unsent_.lists.try_emplace({key, offset.rising, offset.falling}, static_cast<u32>(joins.lists.size()));
  if (fresh) {
    joins.lists.push_back({key.quarter_rows(), offset, static_cast<u32>(joins.column_sets.size()), key.groups});
    const auto sets = std::span(key.family->sets).subspan(key.first, key.groups);
    joins.column_sets.append_range(sets);
    unsent_.probes += key.groups * placements_per_group(key.family->queens, numbering_.problem().size);
  }
  return entry->second;
}

void Wave::add_joins(const StackJoins& joins, std::shared_ptr<const ResidentTiles> tiles, bool newly_sent, bool by_hit,
                     const PlaneStarts& planes, const Control& control) {
  if (tiles->device.bundle_count == 0) return;
  const Rectangle& rectangle = *joins.rectangle;
  for (const Batch::Join* const join : joins.joins) {
    if (unsent_.probes >= residents_.most_probes()) send_joins(control);
    ListKey probing = rectangle.probing;
    probing.rows = join->probing;
    DeviceJoins::Join placed{tiles->device,          list_for(probing, rectangle.shifted(join->shift)),
                             rectangle.tiled.groups, {},
                             rectangle.pitch,        by_hit,
                             tiles->passing};
    QUEENS_ASSERT(join->planes.size() <= placed.first_counts.size());
    std::ranges::transform(join->planes, placed.first_counts.begin(), [&](int plane) {
      return plane < 0 ? DeviceJoins::unwanted : planes[plane] + rectangle.offset;
    });
    unsent_.joins.joins.push_back(placed);
  }
  unsent_.new_bytes += newly_sent ? tiles->bytes() : 0;
  unsent_.tiles.push_back(std::move(tiles));
  if (unsent_.new_bytes >= residents_.most_sent_bytes()) send_joins(control);
}

void Wave::send_joins(const Control& control) {
  device_.join(unsent_.joins, [&] { throw_if_cancelled(control); });
  unsent_ = {};
}

void Wave::finish(std::span<Count> subtotals, const Control& control) {
  send_joins(control);
  const std::vector<Count> own = device_.multiply_out(products_, static_cast<u32>(used_counts_));
  QUEENS_ASSERT(own.size() <= subtotals.size());
  for (size_t part = 0; part < own.size(); ++part) subtotals[part] += own[part];
  control.count_work(device_.take_probes_tested());
  used_counts_ = 0;
  clear();
}

void Wave::clear() {
  if (std::exchange(used_counts_, 0) > 0) open_counts_ = 0;  // they are no longer zeros
  unsent_ = {};
  products_ = {};
  columns_.clear();
}

}  // namespace queens::split
