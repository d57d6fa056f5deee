// One worker's thread: takes chunks from the queue, runs them, and hands the results on in batches.
#pragma once

#include <functional>

#include "host/run/card.hpp"
#include "host/run/chunk_sizer.hpp"
#include "host/run/spot_checks.hpp"
#include "host/run/workload.hpp"

namespace queens {

// Takes results, in rising order, from any thread.
using Sink = std::function<void(const Deliveries&, const std::string& source)>;

// What the threads of one pool have in common.
struct PoolState {
  PoolState(Search& the_search, const Outline& the_outline, Queue& the_queue, Allocation members, Sink results)
      : search(the_search),
        outline(the_outline),
        queue(the_queue),
        allocation(std::move(members)),
        sink(std::move(results)) {}

  Search& search;
  const Outline& outline;
  Queue& queue;
  const Allocation allocation;
  const Sink sink;
  Workload workload{allocation};
  SpotChecks checks{search, outline};
  std::atomic<bool> gpu_delivered = false;
};

class WorkerThread final : public Control {
 public:
  // `card` is null on the CPU.
  WorkerThread(PoolState& pool, std::size_t member, Card* card, std::string source);

  // Until the queue closes or the card fails. What is unfinished then, or if the worker throws, goes back on the queue.
  void work();

  bool cancelled() const override { return stopped() || assignment_.chunk->finished(); }
  int bound() const override { return pool_.queue.bound(); }
  void deliver(Part part, Tally tally) override;
  void count_work(std::uint64_t steps) const override { pool_.queue.count_work(steps); }

 private:
  bool stopped() const { return pool_.queue.closed() || (card_ != nullptr && card_->failed()); }
  Assignment take();
  double run_assignment();
  void examine_card(double seconds);
  void rest(double worked_seconds) const;
  void hand_on();
  void give_back();

  PoolState& pool_;
  const std::size_t member_;
  Card* const card_;
  const std::string source_;
  ChunkSizer sizer_;
  std::unique_ptr<Worker> worker_;

  Assignment assignment_;
  bool helping_ = false;  // with another worker's chunk
  std::vector<bool> delivered_;
  std::size_t deliveries_ = 0;
  Deliveries batch_;
  Stopwatch since_batch_;
};

}  // namespace queens
