// Recomputes a sample of the GPUs' parts on one CPU thread while they work. It catches a kernel or a card that is often
// wrong, not one that is rarely so.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <random>

#include "host/search/record.hpp"
#include "host/search/stopwatch.hpp"
#include "queens/history.hpp"

namespace queens {

class SpotChecks {
 public:
  SpotChecks(Search& search, const Outline& outline) : search_(search), outline_(outline) {}

  // Results of production launches, from which it keeps a random few.
  void offer(const Deliveries& deliveries, const std::string& source);
  // While a device has found nothing, reruns some of `parts` on it under a looser bound, and offers what that finds.
  void offer_loosened(Worker& worker, std::span<const Part> parts, int bound, const std::string& source);

  // The checking thread. Throws DeviceMismatch.
  void run();
  // There will be no more offers. run() returns once each device has had its due.
  void wind_down();
  void abort();

  // The checks that have agreed since the last call.
  DeviceUses take_passed();

 private:
  // Holds one of the results offered since it was last emptied, each as likely as any other.
  struct Slot {
    std::optional<Delivery> held;
    std::uint64_t offered = 0;
    int checks = 0;
  };
  struct Device {
    Slot any;
    Slot found;  // with a placement in it
    double loosened_seconds = 0;
  };
  enum class Priority { extra, first_found, first_of_device };
  struct Check {
    Delivery delivery;
    std::string source;
    Priority priority;
  };

  void consider(Slot& slot, const Delivery& delivery);
  static Priority priority_of(const Device& device, const Slot& slot);
  std::optional<Check> pick(bool extra_allowed);
  std::optional<Check> next(double rest_until);
  bool given_up(Priority priority) const;

  Search& search_;
  const Outline& outline_;
  const Stopwatch clock_;
  std::atomic<bool> aborted_ = false;
  std::atomic<double> wound_down_at_ = -1;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Device> devices_;
  DeviceUses passed_;
  std::mt19937_64 random_{std::random_device{}()};
};

}  // namespace queens
