// A sample starts at a point of the cost line, so costly units are drawn more often, and the mean of seconds per cost
// estimates the whole without bias however wrong the cost model is. A good model only narrows the range.
#include "host/run/estimate.hpp"

#include <cmath>

#include "host/run/pace.hpp"
#include "host/run/recompute.hpp"
#include "host/run/stopwatch.hpp"

namespace queens {
namespace {

class Sampler {
 public:
  Sampler(Search& search, const Plan& plan, const CostMap& costs, const Team& team, double seconds)
      : search_(search), plan_(plan), costs_(costs), team_(team), seconds_(seconds), bound_(plan.goal.bound) {}

  void work(std::size_t member) {
    const auto worker = team_.make_worker(member, search_);
    Pace pace(plan_, costs_.total(), team_.on_gpu(), workers());
    // Many short samples say more than a few long ones, as long as they fill the worker.
    const double longest = team_.on_gpu() ? 4 * pace.appetite().least : costs_.total() / 4096;
    // Dropping the samples under way when time is up would drop the slow ones, so they get half as long again.
    const auto cancelled = [&] { return abandoned || clock_.seconds() > 1.5 * seconds_; };
    for (bool warm = !team_.on_gpu(); const std::optional<double> point = next_point(); warm = true) {
      Spans spans{costs_.reach(costs_.at(*point), std::min(longest, pace.appetite().cost))};
      double cost = costs_.of(spans);
      std::vector<Part> parts;
      expand(search_, spans, pace.most_parts(), parts);
      cost -= costs_.of(spans);

      const Stopwatch spent;
      const Recomputed result = recompute(*worker, parts, bound_, cancelled, Purpose::timing);
      const double seconds = result.stands_for * std::max(0.0, spent.seconds() - result.setup_seconds);
      pace.record(cost, seconds);
      const bool whole = result.deliveries.size() == parts.size();
      // A card's first chunk also loads the kernels.
      if (warm || !whole) record(result.deliveries, cost, seconds, whole);
    }
  }

  Estimate result() const {
    constexpr double drift = 0.1;  // between a sample and a whole run: clock speed, caches, other load
    const double seconds = whole_run();
    const double spread = 1 + std::hypot(2 * relative_error(), drift);
    const double start_up = team_.on_gpu() ? 0.5 : 0;
    // A search for one witness may meet it at once.
    const double low = plan_.goal.kind == Goal::Kind::first ? 0 : seconds / spread;
    return {start_up + seconds, start_up + low, start_up + seconds * spread * (cut_short_ ? 10 : 1)};
  }

  std::atomic<bool> abandoned = false;

 private:
  int workers() const { return static_cast<int>(team_.members.size()); }
  double whole_run() const { return samples_ == 0 ? 0 : sum_ / samples_ * costs_.total() / workers(); }

  double relative_error() const {
    if (samples_ < 2 || sum_ <= 0) return 1;
    return std::sqrt(std::max(0.0, samples_ * sum_of_squares_ / (sum_ * sum_) - 1) / (samples_ - 1));
  }

  bool enough() const {
    const double spent = clock_.seconds();
    if (samples_ == 0) return false;
    if (spent > seconds_ || cost_sampled_ >= costs_.total()) return true;
    if (spent < 1 || samples_ < 64) return false;
    return relative_error() < 0.015 || spent > whole_run() / (relative_error() < 0.05 ? 10 : 3);
  }

  std::optional<double> next_point() {
    const std::scoped_lock lock(mutex_);
    if (abandoned || enough()) return std::nullopt;
    // Steps of the golden ratio cover the line evenly, wherever they stop.
    position_ = std::fmod(position_ + 0.6180339887498949, 1.0);
    return position_ * costs_.total();
  }

  void record(const Deliveries& deliveries, double cost, double seconds, bool whole) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [part, tally] : deliveries) {
      if (plan_.goal.kind != Goal::Kind::best || tally.by_score.empty()) continue;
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
  const Plan& plan_;
  const CostMap& costs_;
  const Team& team_;
  const double seconds_;
  const Stopwatch clock_;
  std::atomic<int> bound_;

  std::mutex mutex_;
  double position_ = 0;
  double cost_sampled_ = 0;
  double samples_ = 0;
  double sum_ = 0;  // of seconds per cost
  double sum_of_squares_ = 0;
  bool cut_short_ = false;
};

}  // namespace

Estimate sample_time(Search& search, const Plan& plan, const CostMap& costs, const Team& team, double seconds,
                     const std::function<void()>& poll) {
  if (plan.units == 0) return {};
  search.prepare(team.memory, static_cast<int>(team.members.size()));
  Sampler sampler(search, plan, costs, team, seconds);
  run_threads(team.members.size(), [&](std::size_t member) { sampler.work(member); }, poll, sampler.abandoned);
  return sampler.result();
}

}  // namespace queens
