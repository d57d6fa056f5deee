#include "host/search/cost_map.hpp"

#include <algorithm>

namespace queens {
namespace {

constexpr int steps_per_poll = 1024;

// These three are part of the journal's format, since they turn a recipe's costs into the shards' borders.
constexpr std::uint64_t most_groups = 1 << 18;
constexpr std::uint64_t longest_exact_group = 32;
// A shard is several blocks from all along the line, which evens out what the cost model gets wrong. Long blocks let a
// method reuse what it built for adjacent units.
constexpr int blocks_per_shard = 16;

}  // namespace

CostMap::CostMap(const Search& search, std::uint64_t units, const Poll& poll)
    : search_(search), units_(units), stride_(units / most_groups + 1), sampled_(stride_ > longest_exact_group) {
  marks_.reserve(units / stride_ + 2);
  marks_.push_back(0);
  for (std::uint64_t group = 0; group * stride_ < units; ++group) {
    if (group % steps_per_poll == steps_per_poll - 1) poll();
    const std::uint64_t first = group * stride_;
    const std::uint64_t size = group_size(group);
    std::uint64_t cost = 0;
    if (sampled_) {
      constexpr std::uint64_t scatter = 0x9e3779b97f4a7c15;
      cost = size * search.cost(first + (group * scatter >> 16) % size);
    } else {
      for (std::uint64_t unit = first; unit < first + size; ++unit) cost += search.cost(unit);
    }
    marks_.push_back(marks_.back() + cost);
  }
}

std::uint64_t CostMap::group_size(std::uint64_t group) const { return std::min(stride_, units_ - group * stride_); }

CostMap::Place CostMap::place_of(std::uint64_t unit) const {
  if (unit >= units_) return {units_, marks_.back(), 0};
  const std::uint64_t group = unit / stride_;
  if (sampled_ || stride_ == 1) {
    const std::uint64_t each = (marks_[group + 1] - marks_[group]) / group_size(group);
    return {unit, marks_[group] + unit % stride_ * each, each};
  }
  std::uint64_t sum = marks_[group];
  for (std::uint64_t earlier = group * stride_; earlier < unit; ++earlier) sum += search_.cost(earlier);
  return {unit, sum, search_.cost(unit)};
}

CostMap::Place CostMap::place_at(std::uint64_t cost) const {
  if (cost >= marks_.back()) return place_of(units_);
  const std::uint64_t group = std::ranges::upper_bound(marks_, cost) - marks_.begin() - 1;
  Place place = place_of(group * stride_);
  if (sampled_) return place_of(place.unit + (cost - place.before) / place.cost);
  while (place.before + place.cost <= cost) {
    place = {place.unit + 1, place.before + place.cost, search_.cost(place.unit + 1)};
  }
  return place;
}

double CostMap::before(Part part) const {
  const Place place = place_of(part.unit);
  const double share = part.index == 0 ? 0 : static_cast<double>(part.index) / search_.parts(part.unit);
  return static_cast<double>(place.before) + share * static_cast<double>(place.cost);
}

double CostMap::of(const Spans& spans) const {
  double sum = 0;
  for (const Span& span : spans) sum += of(span);
  return sum;
}

Part CostMap::at(double cost) const {
  if (cost >= total()) return {units_, 0};
  const Place place = place_at(static_cast<std::uint64_t>(cost));
  if (place.unit == units_) return {units_, 0};
  const double parts = search_.parts(place.unit);
  const double share = (cost - static_cast<double>(place.before)) / static_cast<double>(place.cost);
  return {place.unit, static_cast<std::uint32_t>(std::clamp(share * parts, 0.0, parts - 1))};
}

Span CostMap::reach(Part begin, double cost) const {
  return {begin, std::max(part_after(begin, search_.parts(begin.unit)), at(before(begin) + cost))};
}

Spans CostMap::reach_in_batches(Part begin, double cost) const {
  const auto [first, end] = search_.batch(begin.unit);
  const std::uint32_t parts = search_.parts(first);
  const double whole = end - first == 1 ? 0 : of(whole_units(first, end));
  if (end - first == 1 || (begin.index == 0 && cost >= whole)) {
    Span span = reach({first, begin.index}, cost);
    const Units last = span.end.unit < units_ ? search_.batch(span.end.unit) : Units{};
    if (last.end - last.first > 1) span.end = {last.first, 0};
    if (end - first > 1) span.end = std::max(span.end, Part{end, 0});
    return {span};
  }
  const auto count = static_cast<std::uint32_t>(std::clamp<double>(cost / whole * parts, 1, parts - begin.index));
  Spans spans;
  for (std::uint64_t unit = first; unit < end; ++unit)
    spans.push_back({{unit, begin.index}, part_after({unit, begin.index + count - 1}, parts)});
  return spans;
}

std::vector<Spans> CostMap::shards(int count, const Poll& poll) const {
  struct Block {
    std::uint64_t cost;
    Span units;
  };
  const auto border = [&](std::uint64_t block) {
    const auto cost = static_cast<std::uint64_t>(Count{marks_.back()} * block / blocks_per_shard / count);
    const Place place = place_at(cost);
    return 2 * (cost - place.before) > place.cost ? place_of(place.unit + 1) : place;
  };
  std::vector<Spans> owned(count);
  std::vector<std::pair<std::uint64_t, int>> loads(count);
  for (int index = 0; index < count; ++index) loads[index].second = index;
  Place begin = place_of(0);
  for (std::uint64_t round = 0; round < blocks_per_shard; ++round) {
    std::vector<Block> blocks;
    for (int index = 1; index <= count; ++index) {
      if (index % steps_per_poll == 0) poll();
      const Place end = border(round * count + index);
      if (end.unit > begin.unit) blocks.push_back({end.before - begin.before, whole_units(begin.unit, end.unit)});
      begin = end;
    }
    // Blocks end between units, so they differ in cost. The dearest goes to the shard that has least.
    std::ranges::stable_sort(blocks, std::greater(), &Block::cost);
    std::ranges::sort(loads);
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      loads[at].first += blocks[at].cost;
      owned[loads[at].second].push_back(blocks[at].units);
    }
  }
  return owned;
}

}  // namespace queens
