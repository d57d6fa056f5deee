// What the library throws, besides std::runtime_error for a failure of the machine (exit status 1).
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace queens {

// The question is malformed or past a limit (exit status 2). A message names a field of the problem or the options in
// backquotes, as in `max_safe`, and the program puts its own option there.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;

  // The first that the message names, if any.
  std::string field() const {
    const std::string_view text = what();
    const std::size_t begin = text.find('`') + 1;
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", begin);
    return begin > 0 && end < text.size() && text[end] == '`' ? std::string(text.substr(begin, end - begin)) : "";
  }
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
