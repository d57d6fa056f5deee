// Turns the share of a search that is done into reports with a rate and the time left.
#pragma once

#include <algorithm>

#include "host/search/stopwatch.hpp"
#include "queens/run.hpp"

namespace queens {

class ProgressMeter {
 public:
  ProgressMeter(const RunOptions& options, std::string label, double share_done)
      : options_(options), latest_{std::move(label), share_done}, share_at_start_(share_done) {}
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;

  ~ProgressMeter() {
    latest_.ended = true;
    try {
      if (reported_) options_.on_progress(latest_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the search is over, so there is nothing left to interrupt
    }
  }

  // Where the start of a search says little about the rest, the time left leans at first on this guess for the whole.
  void expect(double seconds) { expected_seconds_ = seconds; }

  bool due() const { return clock_.seconds() >= next_report_; }

  // `units` counts those done since the start.
  void update(double share_done, std::uint64_t units) {
    const double seconds = clock_.seconds();
    latest_.share_done = std::clamp(share_done, latest_.share_done, 1.0);
    latest_.units_per_second = static_cast<double>(units) / seconds;
    const double gained = latest_.share_done - share_at_start_;
    const double assumed = expected_seconds_ ? assumed_share : 0;
    if (seconds >= 0.5 && gained + assumed > 0) {
      latest_.seconds_left =
          (1 - latest_.share_done) / (gained + assumed) * (seconds + assumed * expected_seconds_.value_or(0));
    }
  }

  void report() {
    next_report_ = clock_.seconds() + interval;
    if (!options_.on_progress) return;
    reported_ = true;
    options_.on_progress(latest_);
  }

  const Progress& latest() const { return latest_; }

 private:
  static constexpr double interval = 0.1;
  static constexpr double assumed_share = 0.05;  // the guess counts as much as this share done

  const RunOptions& options_;
  Progress latest_;
  double share_at_start_;
  std::optional<double> expected_seconds_;
  Stopwatch clock_;
  double next_report_ = interval;
  bool reported_ = false;
};

}  // namespace queens
