// Preconditions. They stay on in release builds, since a wrong answer costs more than a test; keep them out of inner
// loops.
#pragma once

#include <stdexcept>
#include <string>

namespace queens {

[[noreturn]] inline void fail_assertion(const char* condition, const char* function) {
  throw std::logic_error(std::string("a fault in queens itself: ") + function + " needs " + condition);
}

}  // namespace queens

#define QUEENS_ASSERT(condition) ((condition) ? void() : ::queens::fail_assertion(#condition, __func__))
