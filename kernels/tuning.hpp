// Launch shapes and kernel variants can be chosen at run time, so that bench/gpu-check can compare them on a card
// without recompiling. None changes an answer.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>

namespace queens::gpu {

// The value of QUEENS_TUNE_<name>, brought within the limits.
inline int tuning(const std::string& name, int usual, int least, int most) {
  const char* const text = std::getenv(("QUEENS_TUNE_" + name).c_str());
  return text == nullptr ? usual : static_cast<int>(std::clamp<long>(std::strtol(text, nullptr, 10), least, most));
}

}  // namespace queens::gpu
