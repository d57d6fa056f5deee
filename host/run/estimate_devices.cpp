#include "host/run/estimate_devices.hpp"

#include "host/run/estimate.hpp"

namespace queens {

Estimate estimate_on_devices(JobState& job, Search& search, const Outline& outline, const CostMap& costs, double share,
                             double seconds, const std::function<void()>& poll) {
  for (;;) {
    Allocation allocation = job.hardware.choose(outline, share);
    if (allocation.members.empty()) job.hardware.fail_for_lack_of_devices();
    // A sample is of one kind of device.
    const bool mixed = allocation.mixed();
    if (mixed) std::erase(allocation.members, std::nullopt);
    try {
      Estimate first = sample_time(search, outline, costs, allocation, seconds, poll);
      const Allocation cores = job.hardware.cpu_allocation();
      const bool cores_matter = 8 * first.seconds > outline.cpu_seconds / static_cast<double>(cores.members.size());
      if (!mixed || !cores_matter) return first;
      const Estimate second = sample_time(search, outline, costs, cores, seconds / 2, poll);
      const auto together = [](double one, double other) { return one * other > 0 ? one * other / (one + other) : 0; };
      return {together(first.seconds, second.seconds), together(first.low, second.low),
              together(first.high, second.high)};
    } catch (const GpuFailure& failure) {
      const std::optional<std::string> note = job.hardware.retire(failure, "is passed over");
      if (note && !job.hardware.lacks_devices()) job.note(*note);
    }
  }
}

}  // namespace queens
