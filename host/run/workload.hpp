// What each worker of a pool is doing, and how fast it has been. Cards and cores share a search by these measurements,
// since no guess holds for every card. Any thread may call it.
#pragma once

#include <memory>
#include <mutex>

#include "host/run/chunk.hpp"
#include "host/run/machine/hardware.hpp"
#include "host/run/queue.hpp"

namespace queens {

// Some or all of a chunk's parts.
struct Assignment {
  std::shared_ptr<Chunk> chunk;
  std::span<const Part> parts;
};

class Workload {
 public:
  // A core that spends this long on a chunk holds memory for work that fast cards have long left behind.
  static constexpr double long_chunk_seconds = 5;

  explicit Workload(const Allocation& allocation);

  bool mixed() const { return mixed_; }

  void begin(std::size_t member, std::shared_ptr<Chunk> chunk, double next_cost);
  void record(std::size_t member, double cost, double seconds);
  void leave(std::size_t member);

  // In cost a second.
  double rate() const;
  // The cost of one chunk for each worker.
  double request() const;
  // How many workers like this one the pool is worth.
  double rivals(std::size_t member) const;
  // Whether this worker's core would do more for the search by planning for the cards, or by keeping out of their way.
  bool kept_back(std::size_t member) const;
  // For an idle worker: parts that a slower kind of device is still busy with, if there are any.
  Assignment help(std::size_t member, const ChunkRequest& request);

 private:
  struct Member {
    bool on_gpu = false;
    bool may_be_kept_back = false;
    std::shared_ptr<Chunk> chunk;
    double next_cost = 0;
    double cost = 0;  // done lately
    double seconds = 0;
    double rate() const { return seconds > 0 ? cost / seconds : 0; }
  };
  double rate_of(bool on_gpu) const;

  const bool mixed_;
  int feeding_cores_ = 0;
  mutable std::mutex mutex_;
  std::vector<Member> members_;
};

}  // namespace queens
