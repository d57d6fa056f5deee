// One GPU in one search, as the threads that feed it share it: its proof of itself, its launch settings, and whether it
// has failed. Any of those threads may call it.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <shared_mutex>

#include "host/search/record.hpp"
#include "host/search/stopwatch.hpp"
#include "kernels/tuning.hpp"

namespace queens {

class Card {
 public:
  using Cancelled = std::function<bool()>;

  Card(Gpu gpu, const Search& search, const Outline& outline)
      : gpu_(std::move(gpu)), search_(search), outline_(outline) {}

  // Puts the search's trial to the card, unless another thread has. Throws Mismatch if it answers wrongly. False
  // if it was cancelled, or the card has failed.
  bool prove(const Cancelled& cancelled);
  bool proved() const { return proved_; }

  void fail() { failed_ = true; }
  bool failed() const { return failed_; }

  // Hold this while running a chunk. It gives the calling thread the card's settings.
  std::shared_lock<std::shared_mutex> begin_chunk();

  // Of a chunk that took `seconds`, with `seconds_left` to go by the measured rates.
  bool tuning_is_due(double seconds, double seconds_left) const;
  // Runs `parts` under each setting, with the card to itself, and keeps the fastest. Throws Mismatch if they disagree.
  void tune(Worker& worker, std::span<const Part> parts, int bound, const Cancelled& cancelled);

 private:
  const Gpu gpu_;
  const Search& search_;
  const Outline& outline_;
  const Stopwatch clock_;
  std::atomic<bool> proved_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<double> next_tuning_ = 0;

  std::mutex gate_;  // held by whoever wants the card alone, since overlapping chunks would never all let go
  std::shared_mutex in_use_;
  gpu::Settings settings_;
};

}  // namespace queens
