// A sample starts at a point of the time line, so costly units are drawn more often, and the mean of seconds per cost
// estimates the whole without bias however wrong the cost model is. A good model only narrows the range.
#include "host/run/estimate.hpp"

#include <cmath>

#include "host/run/chunk_sizer.hpp"
#include "host/run/recompute.hpp"
#include "host/run/time_line.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {
namespace {

class Sampler {
 public:
  Sampler(Search& search, const Outline& outline, const CostMap& costs, const Allocation& allocation, double seconds)
      : search_(search),
        outline_(outline),
        costs_(costs),
        line_(costs, outline),
        allocation_(allocation),
        seconds_(seconds),
        bound_(outline.goal.bound) {}

  void work(std::size_t member) {
    const auto worker = allocation_.make_worker(member, search_);
    ChunkSizer sizer(outline_, costs_.total(), allocation_.on_gpu(), workers());
    // Many short samples say more than a few long ones, as long as they fill the worker.
    const double longest = allocation_.on_gpu() ? 4 * sizer.request().least : costs_.total() / 4096;
    // Dropping the samples under way when time is up would drop the slow ones, so they get half as long again.
    const auto cancelled = [&] { return abandoned || clock_.seconds() > 1.5 * seconds_; };
    for (bool warm = !allocation_.on_gpu(); const std::optional<double> point = next_point(); warm = true) {
      Spans spans = costs_.reach_in_batches(line_.at(*point), std::min(longest, sizer.request().cost));
      double cost = costs_.of(spans);
      double expected = line_.of(spans);
      std::vector<Part> parts;
      expand(search_, spans, sizer.most_parts(), parts);
      cost -= costs_.of(spans);
      expected -= line_.of(spans);

      const Stopwatch spent;
      const Recomputed result = recompute(*worker, parts, bound_, cancelled, Purpose::timing);
      const double seconds = std::max(0.0, spent.seconds() - result.setup_seconds) + result.skipped_seconds;
      sizer.record(cost, seconds);
      const bool whole = result.deliveries.size() == parts.size();
      // A card's first chunk also loads the kernels.
      if (warm || !whole) record(result.deliveries, expected, seconds, whole);
      const std::scoped_lock lock(mutex_);
      slowest_sample_ = std::max(slowest_sample_, spent.seconds());
    }
  }

  Estimate result() const {
    constexpr double drift = 0.1;  // between a sample and a whole run: clock speed, caches, other load
    const double seconds = whole_run();
    const double spread = 1 + std::hypot(2 * relative_error(), drift);
    const double start_up = allocation_.on_gpu() ? 0.5 : 0;
    // A search for one witness may meet it at once.
    const double low = outline_.goal.kind == Goal::Kind::first ? 0 : seconds / spread;
    return {start_up + seconds, start_up + low, start_up + seconds * spread * (cut_short_ ? 10 : 1)};
  }

  std::atomic<bool> abandoned = false;

 private:
  int workers() const { return static_cast<int>(allocation_.members.size()); }
  double whole_run() const { return samples_ == 0 ? 0 : sum_ / samples_ * line_.total() / workers(); }

  double relative_error() const {
    if (samples_ < 2 || sum_ <= 0) return 1;
    return std::sqrt(std::max(0.0, samples_ * sum_of_squares_ / (sum_ * sum_) - 1) / (samples_ - 1));
  }

  bool enough() const {
    const double spent = clock_.seconds();
    if (samples_ == 0) return false;
    if (spent + slowest_sample_ > seconds_ || cost_sampled_ >= line_.total()) return true;
    if (spent > 20 && samples_ >= 12 && relative_error() < 0.05) return true;
    if (spent < 1 || samples_ < 64) return false;
    return relative_error() < 0.015 || spent > whole_run() / (relative_error() < 0.05 ? 10 : 3);
  }

  std::optional<double> next_point() {
    const std::scoped_lock lock(mutex_);
    if (abandoned || enough()) return std::nullopt;
    // Steps of the golden ratio cover the line evenly, wherever they stop.
    position_ = std::fmod(position_ + 0.6180339887498949, 1.0);
    return position_ * line_.total();
  }

  void record(const Deliveries& deliveries, double cost, double seconds, bool whole) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [part, tally] : deliveries) {
      if (outline_.goal.kind != Goal::Kind::best || tally.by_score.empty()) continue;
      bound_ = std::min(bound_.load(), tally.by_score.begin()->first);
    }
    if (cost <= 0) return;
    cut_short_ = cut_short_ || !whole;
    cost_sampled_ += cost;
    samples_ += 1;
    sum_ += seconds / cost;
    sum_of_squares_ += (seconds / cost) * (seconds / cost);
  }

  Search& search_;
  const Outline& outline_;
  const CostMap& costs_;
  const TimeLine line_;
  const Allocation& allocation_;
  const double seconds_;
  const Stopwatch clock_;
  std::atomic<int> bound_;

  std::mutex mutex_;
  double position_ = 0;
  double slowest_sample_ = 0;  // in seconds, with its set-up
  double cost_sampled_ = 0;
  double samples_ = 0;
  double sum_ = 0;  // of seconds per cost
  double sum_of_squares_ = 0;
  bool cut_short_ = false;
};

}  // namespace

Estimate sample_time(Search& search, const Outline& outline, const CostMap& costs, const Allocation& allocation,
                     double seconds, const std::function<void()>& poll) {
  if (outline.units == 0) return {};
  search.prepare(allocation.memory, static_cast<int>(allocation.members.size()));
  Sampler sampler(search, outline, costs, allocation, seconds);
  run_threads(
      allocation.members.size(),
      [&](std::size_t member) { allocation.run_member(member, [&] { sampler.work(member); }); }, poll,
      sampler.abandoned);
  return sampler.result();
}

}  // namespace queens
