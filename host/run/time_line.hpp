// A search's work by the time that it is expected to take. A recipe's costs must never change, since they fix the
// shards' borders, so a method corrects them for this with its outline's paces.
#pragma once

#include <algorithm>

#include "host/search/cost_map.hpp"

namespace queens {

// Without paces, its lengths are costs.
class TimeLine {
 public:
  TimeLine(const CostMap& costs, const Outline& outline) : costs_(costs), stretches_{{0, 0, 1}} {
    for (const auto& [unit, pace] : outline.paces) {
      const double cost = costs.before({unit, 0});
      stretches_.push_back({cost, time_at(cost), pace});
    }
  }

  double total() const { return time_at(costs_.total()); }
  double of(const Spans& spans) const {
    double sum = 0;
    for (const auto& [begin, end] : spans) sum += time_at(costs_.before(end)) - time_at(costs_.before(begin));
    return sum;
  }
  // The part that covers this point of the line.
  Part at(double time) const {
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, time, {}, &Stretch::time));
    return costs_.at(stretch.cost + (time - stretch.time) / stretch.pace);
  }

 private:
  struct Stretch {
    double cost;  // before it
    double time;
    double pace;
  };

  double time_at(double cost) const {
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, cost, {}, &Stretch::cost));
    return stretch.time + (cost - stretch.cost) * stretch.pace;
  }

  const CostMap& costs_;
  std::vector<Stretch> stretches_;
};

}  // namespace queens
