#include "host/engines/split/layer.hpp"

#include <algorithm>

#include "host/engines/split/costs.hpp"
#include "host/model/assert.hpp"

namespace queens::split {

Layer::Layer(const Problem& problem, const Division::Layer& cuts)
    : scheme_(problem, cuts.size),
      ds_per_unit_(cuts.ds_per_unit),
      ds_(scheme_.sets(Role::d)),
      columns_{scheme_.sets(Role::u), scheme_.sets(Role::v)},
      block_size_(cuts.block_size) {
  for (int colour = 0; colour < 2; ++colour) {
    for (int rectangle = 0; rectangle < rectangles(); ++rectangle) {
      for (int side = 0; side < 2; ++side)
        selections_[colour][rectangle][side] = select(problem, colour, rectangle, side);
    }
  }
  cut_blocks();
  for (const Scheme::Range& range : scheme_.ranges()) {
    runs_.push_back({range, divide_up(range.ds, ds_per_unit_), cuts.run_costs.at(runs_.size())});
  }
  QUEENS_ASSERT(runs_.size() == cuts.run_costs.size());
}

int Layer::column_parity(int rectangle, int side) const {
  return scheme_.cyclic() ? (rectangle + side) % 2 : scheme_.parity(role_of(side));
}

// With translation an even board joins a colour only where it owns column 0, with a rectangle for each parity of U. An
// odd board joins it where it owns column 0 or 1: first where it owns column 0, and then the rest. That leaves the
// lists of U, which are the shorter, as long as they can be.
bool Layer::keeps(int rectangle, int side, LineSet set) const {
  const bool starts = (set & 1) != 0;
  if (scheme_.cyclic()) return starts || column_parity(rectangle, side) == 1;
  if (!scheme_.turns()) return true;
  return role_of(side) == Role::v ? starts == (rectangle == 0) : starts || rectangle == 0;
}

Layer::Selection Layer::select(const Problem& problem, int colour, int rectangle, int side) const {
  const int row_parity = scheme_.parity(side == tiled_side(colour) ? Role::a : Role::d);
  const int width = scheme_.width(role_of(side));
  const int size = scheme_.size(role_of(side));
  Selection selection{{width, colour == 0 ? size : width - size}, {0}};
  Family& family = selection.family;
  family.index_of.resize(size_t{1} << width);
  for (const LineSet named : columns_[side]) {
    const LineSet set = colour == 0 ? named : complement(named, width);
    if (keeps(rectangle, side, set)) {
      family.index_of[set] = static_cast<u16>(family.sets.size());
      family.sets.push_back(set);
    }
    selection.before.push_back(static_cast<u32>(family.sets.size()));
  }
  for (int row = row_parity; row < problem.size; row += 2) {
    for (int column = column_parity(rectangle, side); column < problem.size; column += 2) {
      if (problem.allowed.contains({row, column})) family.allowed[row / 2] |= 1U << column / 2;
    }
  }
  return selection;
}

double Layer::list_length(int colour, int side, double sets) const {
  return sets * placements_per_group(selections_[colour][0][side].family.queens, scheme_.board());
}

void Layer::cut_blocks() {
  for (int side = 0; side < 2; ++side) {
    const std::vector<LineSet>& all = columns_[side];
    block_starts_[side] = {0};
    for (u32 at = 1; at <= all.size(); ++at) {
      const bool full = at - block_starts_[side].back() >= block_size_[side];
      if (at == all.size() ||
          (full && scheme_.necklace(role_of(side), all[at]) != scheme_.necklace(role_of(side), all[at - 1]))) {
        block_starts_[side].push_back(at);
      }
    }
  }
}

u64 Layer::all_probes() const {
  double total = 0;
  for (int colour = 0; colour < 2; ++colour) {
    const int side = 1 - tiled_side(colour);
    total += list_length(colour, side, static_cast<double>(columns_[side].size() * ds_.size()));
  }
  return static_cast<u64>(total);
}

u32 Layer::blocks_in_range(int side, u32 sets) const {
  return static_cast<u32>(std::ranges::lower_bound(block_starts_[side], sets) - block_starts_[side].begin());
}

u32 Layer::block_of(const Run& run, u32 part, int side) const {
  const u32 u_blocks = blocks_in_range(0, run.us);
  return side == 0 ? part % u_blocks : part / u_blocks;
}

std::span<const LineSet> Layer::ds(const Run& run, u32 unit) const {
  const u32 first = unit * ds_per_unit_;
  return std::span(ds_).subspan(first, std::min(ds_per_unit_, run.ds - first));
}

std::span<const LineSet> Layer::column_sets(const Run& run, u32 part, int side) const {
  const u32 block = block_of(run, part, side);
  const u32 first = block_starts_[side][block];
  const u32 end = std::min(block_starts_[side][block + 1], side == 0 ? run.us : run.vs);
  return std::span(columns_[side]).subspan(first, end - first);
}

// Where A is a turn of one of its images, half the units of a necklace are left out as images of units of another.
std::pair<u32, u32> Layer::batch(const Run& run, u32 unit) const {
  if (!scheme_.turns()) return {unit, unit + 1};
  const bool mirrored = scheme_.cyclic() && (scheme_.mirror_is_turn(run.a) || trades_colours(run));
  const auto key = [&](LineSet d) {
    return std::pair(scheme_.rank(Role::d, d), mirrored ? 0 : scheme_.necklace(Role::d, d));
  };
  const auto found = std::ranges::equal_range(ds_, key(ds_[unit]), {}, key);
  return {found.begin() - ds_.begin(), found.end() - ds_.begin()};
}

LineSet Layer::batch_key(const Run& run, u32 unit) const {
  return scheme_.cyclic() ? seen_from_d(run, ds_[unit]).second : 0;
}

u64 Layer::cost(const Run& run, u32 unit) const {
  const auto visited = [&](LineSet d) { return scheme_.row_images(run.a, d) > 0; };
  return 1 + run.cost_of_d * std::ranges::count_if(ds(run, unit), visited) / cost_unit;
}

}  // namespace queens::split
