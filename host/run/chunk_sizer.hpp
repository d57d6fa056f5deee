// Sizes one worker's chunks from how fast it ran the last one.
#pragma once

#include <algorithm>
#include <limits>

#include "host/run/queue.hpp"

namespace queens {

class ChunkSizer {
 public:
  ChunkSizer(const Outline& outline, double total_cost, bool on_gpu, int workers)
      : on_gpu_(on_gpu),
        seconds_(outline.cpu_chunk_seconds),
        request_{0, 0, static_cast<double>(workers), most_parts()} {
    if (on_gpu) {
      // A card is wasted on a small chunk, so start from the plan's guess.
      const double whole_seconds = outline.cpu_seconds / outline.gpu_speedup;
      const double even_share = workers > 1 ? 0.25 / workers : 1;
      request_.least = total_cost * std::min(even_share, shortest_gpu_chunk / std::max(whole_seconds, 1e-9));
      request_.cost = request_.least;
    } else if (workers > 1) {
      // Where a search prunes, a stretch of trivial units says little about the next.
      most_cost_ = total_cost / (128.0 * workers);
    }
  }

  // Beside the cores, a card may be the slowest worker by far, and nothing can interrupt a launch.
  void start_small() { request_.cost = 0; }

  const ChunkRequest& request() const { return request_; }
  std::size_t most_parts() const { return on_gpu_ ? 1 << 18 : 1 << 10; }

  void record(double cost, double seconds) {
    quickest_ = std::min(quickest_, seconds);
    // A launch takes as long as its slowest thread however few there are, so aim well above the quickest chunk seen.
    const double aim = on_gpu_ ? std::clamp(4 * quickest_, 1.0, 4.0) : seconds_;
    const double growth = std::min(on_gpu_ ? 8.0 : 4.0, aim / std::max(seconds, 1e-9));
    if (on_gpu_) request_.least = cost * std::min(growth, shortest_gpu_chunk / std::max(seconds, 1e-9));
    request_.cost = std::max(request_.least, std::min(cost * growth, most_cost_));
  }

 private:
  static constexpr double shortest_gpu_chunk = 0.05;  // seconds

  bool on_gpu_;
  double seconds_;
  ChunkRequest request_;
  double most_cost_ = std::numeric_limits<double>::infinity();
  double quickest_ = std::numeric_limits<double>::infinity();
};

}  // namespace queens
