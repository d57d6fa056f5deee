// The rules of the standard streams: a result that cannot be written is an error, and a note that cannot is dropped.
#pragma once

#include <string>
#include <string_view>

#include "queens/run.hpp"

namespace queens::cli {

// Call it first. No file that is opened later can then take a closed stream's place, and a broken pipe is a failed
// write.
void guard_streams();

// Throws std::system_error unless all that was printed has been written. Only then may an automatic journal go.
void flush_results();

// A line on stderr. A note has the program's name before it, and options in place of the library's fields.
void say(std::string_view line);
void note(std::string_view text);

// How long a search took, unless that was a moment. On stderr, so that the same question always gives the same text.
void say_time_taken(const RunReport& report, std::string_view method);

// A path that leads to where stdout went, for data that is not text. Results go to stderr from then on.
std::string take_standard_output();

// For an MPI rank other than the first, which has the same answers and hears of every failure.
void fall_silent();

}  // namespace queens::cli
