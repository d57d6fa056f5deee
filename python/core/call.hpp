// Runs a library call without the GIL, and carries progress, notes and Ctrl-C between it and Python.
#pragma once

#include <chrono>
#include <exception>
#include <functional>

#include "python/core/arguments.hpp"
#include "queens/run.hpp"

namespace queens::python {

class Call {
 public:
  Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // Threads, memory, the time limit and what is shown.
  void read_resources(Arguments& arguments);
  // Those, and where the work is done and kept.
  void read_run_options(Arguments& arguments);

  // What a signal handler or a callback raises stops the work, and is raised here once the work is saved.
  void run(const std::function<void(const RunOptions&)>& work);

 private:
  void enter_python(const std::function<void()>& step);

  RunOptions options_;
  nb::object display_;
  nb::object on_progress_;
  std::exception_ptr raised_;
  std::chrono::steady_clock::time_point next_poll_;
};

// Runs `work` without the GIL, once every argument has been read.
template <typename Work>
auto perform(const Arguments& arguments, Call& call, const Work& work) {
  arguments.finish();
  std::invoke_result_t<Work, RunOptions> result{};
  call.run([&](const RunOptions& options) { result = work(options); });
  return result;
}

auto perform(const Arguments& arguments, const auto& work) {
  Call call;
  return perform(arguments, call, work);
}

// Makes a function of Arguments one of a dict.
template <auto function>
auto by_name(const nb::dict& locals) {
  Arguments arguments(locals);
  return function(arguments);
}

// Paths and hosts' names need not be UTF-8.
nb::str decoded(std::string_view text);

}  // namespace queens::python
