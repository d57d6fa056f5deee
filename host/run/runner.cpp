#include "host/run/runner.hpp"

#include <fmt/core.h>

#include "host/run/estimate.hpp"
#include "host/run/job_state.hpp"
#include "host/search/bytes.hpp"

namespace queens {

JobState::JobState(const RunOptions& run_options, const Job& the_job, Cluster* ranks)
    : options(run_options),
      job(the_job),
      cluster(ranks),
      hardware(options, ranks != nullptr ? ranks->sharing : Sharing{}),
      checkpointer(options, job) {
  if (options.shard && !options.shard->is_valid()) {
    throw InputError(fmt::format("there is no shard {} of {}", options.shard->index, options.shard->count));
  }
}

std::optional<std::string> JobState::stop_reason() const {
  if (options.cancelled && options.cancelled()) return "interrupted";
  if (options.time_limit && clock.seconds() >= *options.time_limit) return "out of time";
  return std::nullopt;
}

void JobState::note(const std::string& text) const {
  if (options.on_note) options.on_note(text);
}

std::uint64_t JobState::signature(const std::string& key) const {
  const Shard shard = options.shard.value_or(Shard{});
  return checksum(fmt::format("{}\n{}\n{}\n{}/{}", job.command, job.description, key, shard.index, shard.count));
}

Runner::Runner(RunOptions options, const Job& job)
    : options_(std::move(options)),
      state_(std::make_unique<JobState>(options_, job, options_.use_mpi ? join_cluster() : nullptr)) {}

Runner::~Runner() = default;

Outcome Runner::run(Search& search, std::optional<double> time_limit) {
  if (state_->follows()) return follow_search(*state_, search);
  return lead_search(*state_, search, time_limit);
}

Estimate Runner::estimate(Search& search) {
  if (state_->cluster != nullptr) throw InputError("--estimate times one process, so start it without mpirun or srun");
  const Outline outline = search.outline();
  const CostMap costs(search, outline.units);
  const double share = options_.shard ? 1.0 / options_.shard->count : 1;
  // A job has several searches, and its estimate should come within a minute, or within its time limit.
  const double allowed = std::min(40.0, options_.time_limit.value_or(40));
  const double seconds = std::max(0.2, (allowed - state_->clock.seconds()) / 2);
  const Estimate whole = sample_time(search, outline, costs, state_->hardware.choose(outline, share), seconds,
                                     [&] { throw_if_stopped(); });
  return {whole.seconds * share, whole.low * share, whole.high * share};
}

void Runner::finish() {
  if (!state_->follows()) state_->checkpointer.finish();
}

void Runner::throw_if_stopped() const {
  if (const std::optional<std::string> reason = state_->stop_reason()) throw Stopped(*reason);
}

}  // namespace queens
