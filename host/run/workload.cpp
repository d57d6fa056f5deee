#include "host/run/workload.hpp"

#include <cmath>
#include <set>

namespace queens {

Workload::Workload(const Allocation& allocation) : mixed_(allocation.mixed()) {
  std::set<int> cards;
  for (const std::optional<Gpu>& gpu : allocation.members) {
    if (gpu) cards.insert(gpu->index);
  }
  // Four cores plan for each card, and one more does the spot checks.
  const int wanted = cards.empty() ? 0 : 4 * static_cast<int>(cards.size()) + 1;
  for (const std::optional<Gpu>& gpu : allocation.members) {
    members_.push_back({gpu.has_value(), !gpu && feeding_cores_ < wanted});
    if (members_.back().may_be_kept_back) ++feeding_cores_;
  }
}

void Workload::begin(std::size_t member, std::shared_ptr<Chunk> chunk, double next_cost) {
  const std::scoped_lock lock(mutex_);
  members_[member].chunk.swap(chunk);
  members_[member].next_cost = next_cost;
}

void Workload::record(std::size_t member, double cost, double seconds) {
  constexpr double memory_seconds = 2;
  const double kept = std::min(0.75, std::exp(-seconds / memory_seconds));
  const std::scoped_lock lock(mutex_);
  members_[member].cost = kept * members_[member].cost + cost;
  members_[member].seconds = kept * members_[member].seconds + seconds;
}

void Workload::leave(std::size_t member) {
  const std::scoped_lock lock(mutex_);
  members_[member] = {};
}

double Workload::rate_of(bool on_gpu) const {
  double sum = 0;
  for (const Member& member : members_) sum += member.on_gpu == on_gpu ? member.rate() : 0;
  return sum;
}

double Workload::rate() const {
  const std::scoped_lock lock(mutex_);
  return rate_of(true) + rate_of(false);
}

double Workload::request() const {
  const std::scoped_lock lock(mutex_);
  double sum = 0;
  for (const Member& member : members_) sum += member.next_cost;
  return sum;
}

double Workload::rivals(std::size_t member) const {
  const auto workers = static_cast<double>(members_.size());
  if (!mixed_) return workers;
  const std::scoped_lock lock(mutex_);
  const double own = members_[member].rate();
  return own > 0 ? (rate_of(true) + rate_of(false)) / own : workers;
}

bool Workload::kept_back(std::size_t member) const {
  if (!mixed_) return false;
  const std::scoped_lock lock(mutex_);
  // Even if the cards had no use for the cores, a run would then lose a fifth of its speed at most.
  const Member& own = members_[member];
  if (own.seconds >= long_chunk_seconds && rate_of(true) > 4 * rate_of(false)) return true;
  return own.may_be_kept_back && rate_of(true) > 4 * feeding_cores_ * own.rate();
}

Assignment Workload::help(std::size_t member, const ChunkRequest& request) {
  const std::scoped_lock lock(mutex_);
  const bool on_gpu = members_[member].on_gpu;
  const double helping_rate = rate_of(on_gpu);
  for (const Member& other : members_) {
    if (other.on_gpu == on_gpu || !other.chunk || other.chunk->finished() || other.rate() > helping_rate) continue;
    if (const auto parts = other.chunk->share(request.cost, request.most_units); !parts.empty())
      return {other.chunk, parts};
  }
  return {};
}

}  // namespace queens
