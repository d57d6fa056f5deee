// One worker's thread: takes chunks from the queue, runs them, and hands the results on in batches.
#pragma once

#include <functional>

#include "host/run/chunk_sizer.hpp"
#include "host/run/spot_checks.hpp"

namespace queens {

// Takes results, in rising order, from any thread.
using Sink = std::function<void(const Deliveries&, const std::string& source)>;

class WorkerThread final : public Control {
 public:
  // `checks` is null on the CPU.
  WorkerThread(const Search& search, const Goal& goal, Queue& queue, const Sink& sink, SpotChecks* checks,
               std::string source)
      : search_(search), goal_(goal), queue_(queue), sink_(sink), checks_(checks), source_(std::move(source)) {}

  // Until the queue closes. If the worker throws, what it had not finished goes back on the queue first.
  // `chunk_cost` is kept at the size of the latest chunk.
  void work(const std::function<std::unique_ptr<Worker>()>& make_worker, ChunkSizer sizer,
            std::atomic<double>& chunk_cost);

  bool cancelled() const override { return queue_.closed(); }
  int bound() const override { return queue_.bound(); }
  void deliver(Part part, Tally tally) override;
  void count_work(std::uint64_t steps) const override { queue_.count_work(steps); }

 private:
  void hand_on();
  void give_back();

  const Search& search_;
  const Goal& goal_;
  Queue& queue_;
  const Sink& sink_;
  SpotChecks* checks_;
  std::string source_;

  std::vector<Part> chunk_;
  std::vector<bool> delivered_;
  std::size_t deliveries_ = 0;
  Deliveries batch_;
  Stopwatch since_batch_;
};

}  // namespace queens
