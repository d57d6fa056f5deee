// What the library throws, besides std::runtime_error for a failure of the machine (exit status 1).
#pragma once

#include <stdexcept>

namespace queens {

// The question is malformed or past a limit (exit status 2).
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A cross-check disagreed, so no answer is given (exit status 3).
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Cancelled or out of time. The message says how to go on (exit status 75).
struct Stopped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace queens
