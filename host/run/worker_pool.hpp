// The threads that work on one search in this process. The thread that makes a pool only watches it.
#pragma once

#include <exception>
#include <map>
#include <thread>

#include "host/run/worker_thread.hpp"

namespace queens {

using Note = std::function<void(const std::string&)>;

class WorkerPool {
 public:
  // Starts at once. `share` is how much of the search this process expects to do.
  WorkerPool(Search& search, const Outline& outline, Queue& queue, Hardware& hardware, double share, Sink sink,
             Note note);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { stop(); }

  // Returns true as soon as every thread has ended: the queue is closed and the spot checks are done, or no device is
  // left. Passes on what a thread threw, unless that was a GPU failing.
  bool wait(double seconds);
  // Closes the queue, gives up the spot checks, and joins the threads. A last wait() gives what they threw.
  void stop();

  // Beside the cores, a card counts once it has handed something in.
  bool on_gpu() const { return state_.allocation.on_gpu() && (!state_.allocation.mixed() || state_.gpu_delivered); }
  const Allocation& allocation() const { return state_.allocation; }
  // The cost of one chunk for each worker.
  double request() const { return state_.workload.request(); }
  // The models of its devices the first time, and the spot checks since the last.
  DeviceUses take_uses();

 private:
  void start();
  void spawn(std::function<void()> body);
  void work(std::size_t member, const std::string& source);

  Hardware& hardware_;
  Note note_;
  PoolState state_;
  std::map<int, Card> cards_;
  std::vector<std::thread> threads_;
  bool models_taken_ = false;

  std::mutex mutex_;
  std::condition_variable ended_;
  int running_ = 0;
  std::size_t feeders_ = 0;  // the threads still working on a card
  std::exception_ptr error_;
  std::vector<GpuFailure> failures_;  // until they are reported
};

}  // namespace queens
