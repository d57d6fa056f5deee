// The parts that no worker has yet, handed out from the front, and what the workers must know while they run.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "host/search/cost_map.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {

// How much a taker wants, in cost.
struct ChunkRequest {
  double cost = 0;
  double least = 0;   // chunks shrink toward the end of the search, but not below this
  double rivals = 1;  // how many like the taker this process is worth
  std::uint64_t most_units = UINT32_MAX;
};

class Queue {
 public:
  // `ranks` is how many processes share the search.
  Queue(const CostMap& costs, int bound, int ranks) : costs_(costs), ranks_(ranks), bound_(bound) {}

  void put(const Spans& spans);
  // Waits for work, since a failing device may give some back. Empty once the queue is closed.
  Spans take(const ChunkRequest& request);
  Spans take_if_any(const ChunkRequest& request);
  Spans take_all();
  // Until there is work, or the queue is closed.
  void wait(Seconds longest);

  double cost_left() const;
  // What this process can expect of all that is left.
  double cost_to_come() const;
  // On a rank that borrows its work: the cost that the lender still holds.
  void expect(double cost);

  // Learns from a result that has been handed in: a better score, or a hit that makes later parts needless.
  void learn(Part part, const Tally& tally, const Goal& goal);
  void tighten(int bound);
  int bound() const { return bound_.load(std::memory_order_relaxed); }

  // No more work is wanted, not even what is under way.
  void close();
  bool closed() const { return closed_.load(std::memory_order_relaxed); }

  void count_work(std::uint64_t steps) { work_.fetch_add(steps, std::memory_order_relaxed); }
  std::uint64_t work() const { return work_; }

  const CostMap& costs() const { return costs_; }
  int ranks() const { return ranks_; }

 private:
  Spans cut(const ChunkRequest& request);

  const CostMap& costs_;
  const int ranks_;
  // Every worker polls these two, so keep them off the cache line that the lock dirties.
  alignas(64) std::atomic<int> bound_;
  std::atomic<bool> closed_ = false;

  alignas(64) mutable std::mutex mutex_;
  std::condition_variable changed_;
  PartSet waiting_;
  Part limit_{UINT64_MAX, 0};
  double cost_left_ = 0;
  double expected_ = 0;
  std::atomic<std::uint64_t> work_ = 0;
};

}  // namespace queens
