// The threads that work on one search in this process. The thread that makes a pool only watches it.
#pragma once

#include <deque>
#include <exception>
#include <thread>

#include "host/run/machine/hardware.hpp"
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

  bool on_gpu() const { return allocation_.on_gpu(); }
  // The cost of one chunk for each worker.
  double request() const;

 private:
  void start();
  void spawn(std::function<void()> body);
  void work(std::size_t member, const std::string& source);

  Search& search_;
  const Outline& outline_;
  Queue& queue_;
  Hardware& hardware_;
  double share_;
  Sink sink_;
  Note note_;
  Allocation allocation_;
  std::optional<SpotChecks> checks_;
  std::deque<std::atomic<double>> chunk_costs_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable ended_;
  int running_ = 0;
  std::size_t working_ = 0;
  std::exception_ptr error_;
  std::map<int, std::string> failures_;  // by GPU, until they are reported
};

}  // namespace queens
