#include "python/core/lister.hpp"

#include <chrono>
#include <utility>

#include "queens/notation.hpp"

namespace queens::python {

Lister::Lister(ListProblem problem, int threads) {
  // So that bad input is refused by the call, and not by the first step of the loop.
  ListProblem none = problem;
  none.limit = 0;
  list_placements(none, [](const Placement&) { return false; });
  const auto [rows, columns] = problem.size;
  if (has_one_to_a_row(problem)) {
    words_.append(nb::none());
    for (int column = 0; column < columns; ++column) words_.append(column);
  } else {
    for (int at = 0; at < rows * columns; ++at)
      words_.append((letters_of({problem.piece}) + square_name({at / columns, at % columns}, problem.size)).c_str());
  }
  thread_ = std::jthread([this, problem = std::move(problem), threads](const std::stop_token& stop) {
    produce(problem, {.threads = threads}, stop);
  });
}

bool Lister::full() const {
  constexpr std::size_t batch = 1 << 16;
  return waiting_.size() >= batch;
}

void Lister::produce(const ListProblem& problem, RunOptions options, const std::stop_token& stop) {
  options.cancelled = [&] { return stop.stop_requested(); };
  const auto keep = [&](const auto& solution, const auto& word_for) {
    std::unique_lock lock(mutex_);
    waiting_.push_back(static_cast<int>(solution.size()));
    for (const auto& item : solution) waiting_.push_back(word_for(item));
    if (!full()) return true;
    changed_.notify_all();
    return changed_.wait(lock, stop, [&] { return !full(); });
  };
  std::exception_ptr error;
  try {
    if (has_one_to_a_row(problem)) {
      list(problem, [&](auto columns) { return keep(columns, [](int column) { return column - no_queen; }); }, options);
    } else {
      const auto square = [&](PlacedPiece at) { return at.square.row * problem.size.columns + at.square.column; };
      list_placements(problem, [&](const Placement& pieces) { return keep(pieces, square); }, options);
    }
  } catch (...) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  error_ = error;
  ended_ = true;
  changed_.notify_all();
}

nb::object Lister::take() {
  std::vector<int> batch;
  bool ended = false;
  {
    const nb::gil_scoped_release no_gil;
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(20), [&] { return ended_ || full(); });
    batch.swap(waiting_);
    ended = ended_ && batch.empty();
    changed_.notify_all();
  }
  // A consumer such as list() runs no bytecode, so nothing else would notice Ctrl-C.
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (ended && error_) std::rethrow_exception(error_);
  if (ended) return nb::none();
  nb::list solutions;
  for (auto next = batch.begin(); next != batch.end();) {
    const int length = *next++;
    const nb::object solution = nb::steal(PyTuple_New(length));
    if (!solution) throw nb::python_error();
    for (int at = 0; at < length; ++at)
      PyTuple_SET_ITEM(solution.ptr(), at, nb::object(words_[*next++]).release().ptr());
    solutions.append(solution);
  }
  return solutions;
}

}  // namespace queens::python
