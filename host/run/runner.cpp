#include "host/run/runner.hpp"

#include <fmt/format.h>

#include "host/run/estimate_devices.hpp"
#include "host/run/job_state.hpp"
#include "host/search/bytes.hpp"
#include "host/search/callbacks.hpp"

namespace queens {

JobState::JobState(const RunOptions& run_options, const Job& the_job, Cluster* ranks)
    : options(run_options),
      job(the_job),
      cluster(ranks),
      hardware(options, ranks != nullptr ? ranks->sharing : Sharing{}),
      checkpointer(options, job, [this] { poll(); }) {
  if (options.shard && !options.shard->is_valid()) {
    throw InputError(fmt::format("there is no shard {} of {}", options.shard->index, options.shard->count));
  }
}

std::optional<std::string> JobState::stop_reason() const { return queens::stop_reason(options, clock.seconds()); }

void JobState::poll() {
  if (const auto reason = stop_reason())
    throw Stopped(fmt::format("{} during set-up; {}", *reason, checkpointer.stop()));
}

void JobState::note(const std::string& text) const { send_note(options, text); }

std::uint64_t JobState::signature(const std::string& key) const {
  const Shard shard = options.shard.value_or(Shard{});
  return checksum(fmt::format("{}\n{}\n{}\n{}/{}", job.command, job.description, key, shard.index, shard.count));
}

Runner::Runner(RunOptions options, const Job& job)
    : options_(std::move(options)),
      state_(std::make_unique<JobState>(options_, job, options_.use_mpi ? join_cluster() : nullptr)) {}

Runner::~Runner() = default;

Recipe Runner::recipe(const Question& question, const std::function<Recipe()>& plan) {
  if (state_->cluster == nullptr) return state_->checkpointer.recipe(question, plan);
  return recipe_from(agree_on(question.name(), [&] { return to_text(state_->checkpointer.recipe(question, plan)); }));
}

std::string Runner::agree_on(const std::string& name, const std::function<std::string()>& choose) {
  return state_->follows() ? follow_choice(*state_, name) : lead_choice(*state_, name, choose);
}

Outcome Runner::run(Search& search, const SearchId& id, const SearchLimits& limits) {
  return state_->follows() ? follow_search(*state_, search, id) : lead_search(*state_, search, id, limits);
}

Poll Runner::poll() {
  return [this] { state_->poll(); };
}

std::uint64_t Runner::memory() const { return state_->hardware.cpu_allocation().memory; }

Poll Runner::estimate_poll() const {
  return [this] {
    if (const auto reason = stop_reason(options_, /*seconds=*/0)) throw Stopped(*reason);
  };
}

Estimate Runner::estimate(Search& search) {
  if (state_->cluster != nullptr) throw InputError("`estimate` times one process, so start it without mpirun or srun");
  const Outline outline = search.outline();
  const CostMap costs(search, outline.units, estimate_poll());
  const double share = options_.shard ? 1.0 / options_.shard->count : 1;
  // A job has several searches, and its estimate should come within a minute, or within its time limit.
  // A count of days is worth two, since each of its samples has seconds of planning.
  const double longest = !outline.paces.empty() && outline.cpu_seconds > 1e5 ? 230 : 40;
  const double allowed = std::min(longest, options_.time_limit.value_or(longest));
  const double left = allowed - state_->clock.seconds();
  const double seconds = std::max(left > 0 ? 0.2 : 0.05, left / 2);
  const Estimate whole = estimate_on_devices(*state_, search, outline, costs, share, seconds, estimate_poll());
  return {whole.seconds * share, whole.low * share, whole.high * share};
}

void Runner::finish() {
  if (!state_->follows()) state_->checkpointer.finish();
}

}  // namespace queens
