#include "python/core/lister.hpp"

#include <chrono>
#include <utility>

namespace queens::python {

Lister::Lister(ListProblem problem, int threads) : rows_(problem.size.rows) {
  // So that bad input is refused by the call, and not by the first step of the loop.
  ListProblem none = problem;
  none.limit = 0;
  list(none, [](std::span<const int>) { return false; });
  thread_ = std::jthread([this, problem = std::move(problem), threads](const std::stop_token& stop) {
    produce(problem, {.threads = threads}, stop);
  });
}

bool Lister::full() const {
  constexpr std::size_t batch = 4096;
  return columns_.size() >= batch * rows_;
}

void Lister::produce(const ListProblem& problem, RunOptions options, const std::stop_token& stop) {
  options.cancelled = [&] { return stop.stop_requested(); };
  const auto keep = [&](std::span<const int> columns) {
    std::unique_lock lock(mutex_);
    columns_.insert(columns_.end(), columns.begin(), columns.end());
    if (!full()) return true;
    changed_.notify_all();
    return changed_.wait(lock, stop, [&] { return !full(); });
  };
  std::exception_ptr error;
  try {
    list(problem, keep, options);
  } catch (...) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  error_ = error;
  ended_ = true;
  changed_.notify_all();
}

nb::object Lister::take() {
  std::vector<int> columns;
  bool ended = false;
  {
    const nb::gil_scoped_release no_gil;
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(20), [&] { return ended_ || full(); });
    columns.swap(columns_);
    ended = ended_ && columns.empty();
    changed_.notify_all();
  }
  // A consumer such as list() runs no bytecode, so nothing else would notice Ctrl-C.
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (ended && error_) std::rethrow_exception(error_);
  if (ended) return nb::none();
  nb::list solutions;
  for (auto next = columns.begin(); next != columns.end();) {
    const nb::object solution = nb::steal(PyTuple_New(static_cast<Py_ssize_t>(rows_)));
    if (!solution) throw nb::python_error();
    for (std::size_t row = 0; row < rows_; ++row, ++next) {
      // Python has the small integers ready, so this cannot fail.
      PyTuple_SET_ITEM(solution.ptr(), row, *next == no_queen ? nb::none().release().ptr() : PyLong_FromLong(*next));
    }
    solutions.append(solution);
  }
  return solutions;
}

}  // namespace queens::python
