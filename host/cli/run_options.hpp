// The options that every search takes.
#pragma once

#include "host/cli/command.hpp"
#include "queens/run.hpp"

namespace queens::cli {

Options run_options();

// The callbacks in the result draw progress, print notes and watch for signals.
RunOptions read_run_options(const Arguments& arguments);

// `90`, `45s`, `30m`, `12h` or `7d`, in seconds.
double read_duration(const Arguments& arguments, std::string_view name);

// The answer to --estimate.
void print_estimate(const Estimate& estimate, bool as_json);

}  // namespace queens::cli
