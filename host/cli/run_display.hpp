// What a run shows on stderr, and the signals that stop it.
#pragma once

#include "queens/run.hpp"

namespace queens::cli {

// Notes, and a progress bar if stderr is a terminal.
void show_on_stderr(RunOptions& options);

// SIGINT and SIGTERM cancel the run. Another, some seconds later, ends the process at once.
void cancel_on_signals(RunOptions& options);

// For an MPI rank other than the first, which has the same answers and hears of every failure.
void fall_silent();
bool is_silent();

}  // namespace queens::cli
