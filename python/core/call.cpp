#include "python/core/call.hpp"

#include <nanobind/stl/optional.h>

#include "host/pictures/headlines.hpp"

namespace queens::python {
namespace {

// Taking the GIL may mean waiting for another thread.
constexpr std::chrono::milliseconds poll_interval(50);

Shard to_shard(nb::handle value) {
  const std::vector<nb::object> pair = items_of(value);
  if (pair.size() != 2) throw InputError("expected a pair such as (0, 16)");
  const int count = integer_from(1, Shard::most)(pair[1]);
  return {integer_from(0, count - 1)(pair[0]), count};
}

}  // namespace

nb::str decoded(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

Call::Call() : next_poll_(std::chrono::steady_clock::now() + poll_interval) {
  options_.cancelled = [this] {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_poll_ && !raised_) {
      next_poll_ = now + poll_interval;
      enter_python([] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      });
    }
    return raised_ != nullptr;
  };
}

void Call::read_resources(Arguments& arguments) {
  arguments.read("threads", options_.threads, integer_from(1, 4096));
  arguments.read("memory", options_.memory, integer_from(1LL << 20, 1LL << 60));
  arguments.read("time_limit", options_.time_limit, to_seconds);
  arguments.read("on_progress", on_progress_, to_callable);
  bool quiet = false;
  arguments.read("quiet", quiet, to_flag);
  const nb::module_ display = nb::module_::import_("queens._display");
  if (!quiet) display_ = display.attr("Display")();

  options_.on_note = [this](const std::string& text) {
    if (display_) enter_python([&] { display_.attr("note")(decoded(text)); });
  };
  options_.on_progress = [this, type = nb::handle(display.attr("Progress"))](const Progress& progress) {
    enter_python([&] {
      if (display_ && !on_progress_) display_.attr("progress")(decoded(progress.ended ? "" : headline(progress)));
      if (!on_progress_ || raised_) return;
      on_progress_(type(decoded(progress.label), progress.share_done, progress.units_per_second, progress.seconds_left,
                        progress.ended));
    });
  };
}

void Call::read_run_options(Arguments& arguments) {
  read_resources(arguments);
  arguments.read("backend", options_.backend, one_of<Backend>({"auto", "cpu", "gpu"}));
  arguments.read("devices", options_.devices, list_of(integer_from(0, 1023)));
  arguments.read("journal", options_.journal, to_path);
  arguments.read("shard", options_.shard, to_shard);
  arguments.read("certificate", options_.certificate, to_path);
  options_.state_folder = default_state_folder();
}

void Call::enter_python(const std::function<void()>& step) {
  const nb::gil_scoped_acquire gil;
  try {
    step();
  } catch (const nb::python_error&) {
    if (!raised_) raised_ = std::current_exception();
  }
}

void Call::run(const std::function<void(const RunOptions&)>& work) {
  try {
    const nb::gil_scoped_release no_gil;
    work(options_);
  } catch (const Stopped& stop) {
    if (!raised_) throw;
    if (options_.on_note) options_.on_note(stop.what());
  }
  if (raised_) std::rethrow_exception(raised_);
}

}  // namespace queens::python
