// Nothing can interrupt a launch, and a card may be slow or shared. So launches start small, and grow while they are
// measured to be short.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace queens::gpu {

class LaunchSizer {
 public:
  // In any unit of work.
  explicit LaunchSizer(std::uint64_t first) : least_(static_cast<double>(first)), size_(least_) {}

  std::uint64_t size() const { return static_cast<std::uint64_t>(size_); }

  // `launch` does that much work, and waits for it.
  template <class Launch>
  void time(std::uint64_t work, const Launch& launch) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    constexpr double aim = 0.1;  // seconds, beside which the end of a launch wastes little
    const double fitting = static_cast<double>(work) * std::min(16.0, aim / std::max(seconds, 1e-9));
    // A launch that was not full, and was short, says nothing against the size.
    size_ = std::max(seconds > aim ? least_ : size_, fitting);
  }

 private:
  double least_;
  double size_;
};

}  // namespace queens::gpu
