#include "host/jobs/replay.hpp"

#include <fmt/core.h>

#include "host/jobs/count_job.hpp"
#include "host/jobs/dominate.hpp"

namespace queens {

void replay(const Job& job, Runner& runner, const OnResults& on_results) {
  if (job.command == "count") {
    replay_count(job, runner, on_results.count);
  } else if (job.command == "dominate" || job.command == "sweep") {
    replay_dominate(job, runner, job.command == "sweep" ? on_results.sweep : on_results.dominate);
  } else {
    throw InputError(fmt::format("this version of queens has no '{}' jobs", job.command));
  }
}

}  // namespace queens
