#include "host/journal/replay.hpp"

#include <fmt/core.h>

#include "host/count/job.hpp"

namespace queens {

void replay(const Job& job, Runner& runner, const OnResults& on_results) {
  if (job.command == "count") {
    replay_count(job, runner, on_results.count);
  } else {
    throw InputError(fmt::format("this version of queens has no '{}' jobs", job.command));
  }
}

}  // namespace queens
