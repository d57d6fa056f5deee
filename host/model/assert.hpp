// Preconditions. They stay on in release builds, since a wrong answer costs more than a test; keep them out of inner
// loops.
#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace queens {

[[noreturn]] inline void fail_assertion(const char* condition,
                                        std::source_location at = std::source_location::current()) {
  throw std::logic_error(std::string("a fault in queens itself: ") + at.function_name() + " needs " + condition);
}

}  // namespace queens

#define QUEENS_ASSERT(condition) ((condition) ? void() : ::queens::fail_assertion(#condition))
