// How the library consults the caller's RunOptions.
#pragma once

#include <optional>
#include <string>
#include <system_error>

#include "queens/run.hpp"

namespace queens {

// Why a job that has run for this long should stop, if it should.
inline std::optional<std::string> stop_reason(const RunOptions& options, double seconds) {
  if (options.cancelled && options.cancelled()) return "interrupted";
  if (options.time_limit && seconds >= *options.time_limit) return "out of time";
  return std::nullopt;
}

inline void send_note(const RunOptions& options, const std::string& text) {
  try {
    if (options.on_note) options.on_note(text);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): a note that cannot be written ends no run
  }
}

}  // namespace queens
