// Decides where each search of a job runs, and remembers which devices have failed.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "host/search/search.hpp"
#include "queens/run.hpp"

namespace queens {

// This process's place among those that would otherwise all take the same thing.
struct LocalRank {
  int index = 0;
  int count = 1;
};

struct Sharing {
  int cores = 1;
  int memory = 1;
  LocalRank gpus;
};

// Anything that goes wrong on a card, other than a wrong answer. Its work can be done elsewhere.
struct GpuFailure : std::runtime_error {
  GpuFailure(const std::string& why, int index) : std::runtime_error(why), gpu(index) {}
  int gpu;
};

// The workers of one search: one thread each.
struct Allocation {
  std::vector<std::optional<Gpu>> members;  // each one's GPU; those on the CPU come last
  std::uint64_t memory = 0;
  bool on_gpu() const { return !members.empty() && members.front(); }
  bool mixed() const { return on_gpu() && !members.back(); }

  // Call it on the member's own thread.
  std::unique_ptr<Worker> make_worker(std::size_t member, Search& search) const;
  // Runs a member's work, and turns its card's errors into GpuFailure.
  void run_member(std::size_t member, const std::function<void()>& work) const;
};

// Whether `threads` cores would finish this much of a search sooner with `gpus` cards beside them.
bool gpus_repay_starting(const Outline& outline, double share, int threads, int gpus, bool cuda_started);

class Hardware {
 public:
  Hardware(const RunOptions& options, Sharing sharing);

  // `share` is how much of the search there is to do. The allocation is empty if GPUs were asked for and all have
  // failed. Throws if they were asked for and there never were any.
  Allocation choose(const Outline& outline, double share);
  Allocation cpu_allocation() const;
  // Once for a job, if it is about to spend long on the CPU for want of a card.
  std::optional<std::string> note_on_missing_gpu(const Outline& outline, double share);
  // Returns a note that the card failed and `consequence`, unless it had before.
  std::optional<std::string> retire(const GpuFailure& failure, const std::string& consequence);
  bool lacks_devices() const { return gpu_demanded_ && gpus_ && gpus_->empty(); }
  [[noreturn]] void fail_for_lack_of_devices() const;

  // As a journal names the worker.
  std::string source(const std::optional<Gpu>& gpu) const;

 private:
  const std::vector<Gpu>& gpus();

  bool gpu_demanded_;
  bool gpu_allowed_;
  std::vector<int> wanted_;
  LocalRank local_rank_;
  std::string host_name_;
  int threads_;
  std::uint64_t memory_;
  std::optional<std::vector<Gpu>> gpus_;  // unknown until CUDA is started
  std::string why_none_;                  // or the latest failure
  bool missing_gpu_noted_ = false;
};

}  // namespace queens
