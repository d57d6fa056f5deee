// The options that every search takes.
#pragma once

#include "host/cli/command.hpp"
#include "queens/notation.hpp"
#include "queens/run.hpp"

namespace queens::cli {

Options run_options();

// Those of them that commands which only read journals take too: --threads, --memory, --time-limit and --quiet.
Options resource_options();
RunOptions read_resource_options(const Arguments& arguments);

// The callbacks in the result draw progress, print notes and watch for signals. On every MPI rank but the first, it
// also silences stdout.
RunOptions read_run_options(const Arguments& arguments);

// `90`, `45s`, `30m`, `12h`, `7d` or a time as Slurm writes it, in seconds.
double read_duration(const Arguments& arguments, std::string_view name);

// For people: `1.52 units/s`.

// For people: `7.8 GB`.
std::string memory_name(std::uint64_t bytes);

// The answer to --estimate.
void print_estimate(const Estimate& estimate, bool as_json);

}  // namespace queens::cli
