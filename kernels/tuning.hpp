// Launch shapes are chosen at run time, so that a long run can time them on its card. None changes an answer.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

namespace queens::gpu {

struct Setting {
  int value = 0;
  std::vector<int> choices;  // once it has been asked for
};
using Settings = std::map<std::string, Setting>;

// Those that the calling thread's worker has asked for, with the values that it is to get.
inline thread_local Settings thread_settings;

// One of `choices`, or `usual` until they have been timed. QUEENS_TUNE_<name> fixes it, within their range. Ask again
// for each chunk of work, since the value may change between them.
inline int tuning(const std::string& name, int usual, std::initializer_list<int> choices) {
  if (const char* const text = std::getenv(("QUEENS_TUNE_" + name).c_str())) {
    return static_cast<int>(std::clamp<long>(std::strtol(text, nullptr, 10), std::min(choices), std::max(choices)));
  }
  Setting& setting = thread_settings.try_emplace(name, Setting{usual}).first->second;
  setting.choices = choices;
  return setting.value;
}

}  // namespace queens::gpu
