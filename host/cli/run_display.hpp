// What a run shows on stderr, and the signals that stop it.
#pragma once

#include "queens/run.hpp"

namespace queens::cli {

// Notes, and a progress bar if stderr is a terminal.
void show_on_stderr(RunOptions& options);

// SIGINT, SIGTERM, and those by which terminals and schedulers give warning, cancel the run. Another, some seconds
// later, ends the process at once.
void cancel_on_signals(RunOptions& options);

}  // namespace queens::cli
