// Turns `list`, which calls back, into batches that Python asks for. The list runs on a thread that never takes the
// GIL.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "python/core/arguments.hpp"
#include "queens/list.hpp"

namespace queens::python {

class Lister {
 public:
  // Throws InputError.
  Lister(ListProblem problem, int threads);

  // A list of tuples, or None at the end. It may be empty, since it waits only briefly, so as to notice signals.
  nb::object take();

 private:
  void produce(const ListProblem& problem, RunOptions options, const std::stop_token& stop);
  bool full() const;

  nb::list words_;  // what a solution is made of: None and the columns, or else a name for each square
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<int> waiting_;  // for each solution its length, and then its words
  bool ended_ = false;
  std::exception_ptr error_;
  std::jthread thread_;  // declared last, so that it is stopped first
};

}  // namespace queens::python
