// One search, from the journal's account of it to its outcome. The pool and the other ranks do the work; this thread
// watches the clock, reports progress and saves.
#include <fmt/core.h>

#include <utility>

#include "host/run/job_state.hpp"
#include "host/run/mpi/followers.hpp"
#include "host/run/progress.hpp"
#include "host/run/worker_pool.hpp"

namespace queens {
namespace {

class Leader {
 public:
  Leader(JobState& job, Search& search, const Outline& outline, std::string key, Followers& followers)
      : job_(job),
        search_(search),
        outline_(outline),
        key_(std::move(key)),
        followers_(followers),
        ranks_(job.cluster != nullptr ? job.cluster->ranks : 1),
        costs_(search, outline.units),
        share_(job.options.shard ? costs_.shards(job.options.shard->count)[job.options.shard->index]
                                 : Spans{whole_units(0, outline.units)}),
        ledger_(search, outline),
        earlier_(resume()),
        queue_(costs_, outline.goal.kind == Goal::Kind::best ? ledger_.total().bound : outline.goal.bound, ranks_),
        meter_(job.options, outline.label, share_done()) {}

  Outcome run(std::optional<double> time_limit) {
    try {
      work(time_limit);
    } catch (const DeviceMismatch& mismatch) {
      throw Mismatch(job_.checkpointer.accuse(mismatch));
    } catch (const Stopped& stop) {
      save(SearchStatus::unfinished);
      throw Stopped(fmt::format("{} with {} {:.1f}% done; {}", stop.what(), outline_.label, 100 * share_done(),
                                job_.checkpointer.stop()));
    } catch (const std::exception&) {
      save(SearchStatus::unfinished);
      throw;
    }
    const bool finished = ledger_.missing().empty();
    save(finished ? SearchStatus::finished : SearchStatus::out_of_time);
    job_.checkpointer.require_no_mismatch();
    const bool complete = finished && !job_.options.shard;
    if (complete) ledger_.check_bounds();
    return {ledger_.total(), complete, {backend_, clock_.seconds(), earlier_.resumed_seconds, queue_.work()}};
  }

 private:
  RunReport resume() {
    const RunReport earlier = job_.checkpointer.resume(key_, outline_, ledger_);
    ledger_.confine(share_);
    if (earlier.resumed_seconds > 0 && (!std::exchange(job_.resume_noted, true) || !ledger_.missing().empty())) {
      job_.note(fmt::format("resuming from {}: {} was {:.1f}% done, in {:.1f} s", job_.checkpointer.path().string(),
                            outline_.label, 100 * share_done(), earlier.resumed_seconds));
    }
    return earlier;
  }

  double share_done() const {
    const Spans missing = ledger_.missing();
    return missing.empty() ? 1 : std::max(0.0, 1 - costs_.of(missing) / costs_.of(share_));
  }

  void work(std::optional<double> time_limit) {
    std::optional<std::string> stop_reason;
    const auto must_stop = [&] {
      if (!stop_reason) stop_reason = job_.stop_reason();
      return stop_reason || (time_limit && earlier_.resumed_seconds + clock_.seconds() >= *time_limit);
    };
    queue_.put(ledger_.missing());
    const bool idle = ledger_.missing().empty() || must_stop();
    if (idle) queue_.close();
    WorkerPool pool(
        search_, outline_, queue_, job_.hardware, queue_.cost_left() / std::max(1.0, costs_.total()) / ranks_,
        [this](const Deliveries& deliveries, const std::string& source) { accept(deliveries, source); },
        [this](const std::string& note) { job_.note(note); });
    backend_ = idle && earlier_.resumed_seconds > 0 ? earlier_.backend : "cpu";

    const double tick = ranks_ > 1 ? 0.002 : 0.02;
    for (;;) {
      const bool pool_ended = pool.wait(tick);
      followers_.serve([this](const Report& report) { return answer(report); });
      if (pool_ended && followers_.all_finished()) break;
      if (pool_ended) std::this_thread::sleep_for(Seconds(tick));
      // With nothing missing only spot checks remain, and an answer is not given without them.
      if (!aborted_ && must_stop() && (stop_reason || !ledger_.missing().empty())) {
        aborted_ = true;
        pool.stop();
      }
      if (meter_.due()) {
        meter_.update(share_done(), ledger_.units_added());
        meter_.report();
      }
      if (job_.checkpointer.due(ledger_.undrained_bytes())) save(SearchStatus::unfinished);
    }
    if (pool.on_gpu() && (!idle || earlier_.resumed_seconds == 0)) backend_ = "gpu";
    if (stop_reason) throw Stopped(*stop_reason);
    if (!queue_.closed()) job_.hardware.fail_for_lack_of_devices();
  }

  void accept(const Deliveries& deliveries, const std::string& source) {
    if (ledger_.add(deliveries, source)) queue_.close();
  }

  Reply answer(const Report& report) {
    for (const auto& [source, deliveries] : report.batches) {
      accept(deliveries, source);
      for (const auto& [part, tally] : deliveries) queue_.learn(part, tally, outline_.goal);
    }
    for (const std::string& note : report.notes) job_.note(note);
    if (report.on_gpu) backend_ = "gpu";
    queue_.put(report.returned);
    if (queue_.closed()) return {aborted_ ? Reply::Order::abort : Reply::Order::wind_down};
    const Spans lease = report.wanted ? queue_.take_if_any({*report.wanted}) : Spans{};
    return {Reply::Order::work, lease, queue_.bound(), queue_.cost_left()};
  }

  void save(const char* state) {
    meter_.update(share_done(), ledger_.units_added());
    const Progress& progress = meter_.latest();
    job_.checkpointer.save(
        {key_,
         {outline_.label, outline_.units, fmt::format("{}", outline_.denominator), state, progress.share_done,
          earlier_.resumed_seconds + clock_.seconds(), progress.units_per_second, progress.seconds_left}},
        ledger_.drain());
  }

  const Stopwatch clock_;
  JobState& job_;
  Search& search_;
  const Outline& outline_;
  const std::string key_;
  Followers& followers_;
  const int ranks_;
  const CostMap costs_;
  const Spans share_;
  Ledger ledger_;
  const RunReport earlier_;
  Queue queue_;
  ProgressMeter meter_;
  std::string backend_;
  bool aborted_ = false;
};

}  // namespace

Outcome lead_search(JobState& job, Search& search, std::optional<double> time_limit) {
  const Outline outline = search.outline();
  const std::string key = job.keys.next(outline);
  Followers followers(job.cluster, job.signature(key));
  Reply verdict{Reply::Order::verdict};
  try {
    verdict.outcome = Leader(job, search, outline, key, followers).run(time_limit);
  } catch (const std::exception&) {
    verdict.error = std::current_exception();
  }
  followers.dismiss(verdict);
  if (verdict.error) std::rethrow_exception(verdict.error);
  return std::move(verdict.outcome);
}

}  // namespace queens
