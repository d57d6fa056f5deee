// Decides where each search of a job runs, and remembers which devices have failed.
#pragma once

#include <memory>
#include <optional>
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

// The workers of one search: one thread each.
struct Allocation {
  std::vector<std::optional<Gpu>> members;  // each one's GPU
  std::uint64_t memory = 0;
  bool on_gpu() const { return !members.empty() && members.front(); }

  // Call it on the member's own thread.
  std::unique_ptr<Worker> make_worker(std::size_t member, Search& search) const;
};

// Whether `gpus` cards would finish this much of a search before `threads` cores.
bool gpu_is_faster(const Outline& outline, double share, int threads, int gpus, bool cuda_started);

class Hardware {
 public:
  Hardware(const RunOptions& options, Sharing sharing);

  // `share` is how much of the search there is to do. The allocation is empty if GPUs were asked for and all have
  // failed. Throws if they were asked for and there never were any.
  Allocation choose(const Outline& outline, double share);
  Allocation cpu_allocation() const;
  // Returns false if it had failed before.
  bool retire(int gpu, const std::string& why);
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
  std::string last_failure_;
};

}  // namespace queens
