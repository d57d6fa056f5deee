// One search, from the journal's account of it to its outcome. The pool and the other ranks do the work; this thread
// watches the clock, reports progress and saves.
#include <fmt/format.h>

#include <utility>

#include "host/run/job_state.hpp"
#include "host/run/mpi/followers.hpp"
#include "host/run/progress.hpp"
#include "host/run/time_line.hpp"
#include "host/run/worker_pool.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

class Leader {
 public:
  Leader(JobState& job, Search& search, const Outline& outline, const SearchId& id, const SearchLimits& limits,
         Followers& followers)
      : job_(job),
        search_(search),
        outline_(outline),
        id_(id),
        time_limit_(limits.seconds),
        followers_(followers),
        ranks_(job.cluster != nullptr ? job.cluster->ranks : 1),
        costs_(search, outline.units, [&] { job.poll(); }),
        line_(costs_, outline),
        share_(job.options.shard
                   ? costs_.shards(job.options.shard->count, [&] { job.poll(); })[job.options.shard->index]
                   : Spans{whole_units(0, outline.units)}),
        ledger_(search, outline, limits.boards),
        earlier_(resume()),
        queue_(costs_, outline.goal.kind == Goal::Kind::best ? ledger_.total().bound : outline.goal.bound, ranks_),
        meter_(job.options, outline.label, share_done()) {}

  Outcome run() {
    try {
      work();
    } catch (const DeviceMismatch& mismatch) {
      throw Mismatch(job_.checkpointer.accuse(mismatch));
    } catch (const Stopped& stop) {
      save(SearchStatus::unfinished);
      throw Stopped(fmt::format("{} with {} {:.1f}% done, {}; {}", stop.what(), outline_.label, 100 * share_done(),
                                what_was_saved(), job_.checkpointer.stop()));
    } catch (const std::exception&) {
      save(SearchStatus::unfinished);
      throw;
    }
    const bool finished = ledger_.missing().empty();
    save(finished ? SearchStatus::finished : SearchStatus::out_of_time);
    job_.checkpointer.require_no_mismatch();
    const bool complete = finished && !job_.options.shard;
    if (complete) ledger_.check_bounds();
    return {
        ledger_.total(), complete, {backend_, clock_.seconds(), earlier_.resumed_seconds, queue_.work()}, !finished};
  }

 private:
  RunReport resume() {
    const RunReport earlier = job_.checkpointer.resume(id_, search_, outline_, ledger_);
    ledger_.confine(share_);
    if (earlier.resumed_seconds > 0 && (!std::exchange(job_.resume_noted, true) || !ledger_.missing().empty())) {
      job_.note(fmt::format("resuming from {}: {} was {:.1f}% done, in {:.1f} s", job_.checkpointer.path().string(),
                            outline_.label, 100 * share_done(), earlier.resumed_seconds));
    }
    return earlier;
  }

  double share_done() const {
    const Spans missing = ledger_.missing();
    return missing.empty() ? 1 : std::max(0.0, 1 - line_.of(missing) / line_.of(share_));
  }

  // For this run's whole share, if every rank is like this one.
  double expected_seconds(const Allocation& allocation) const {
    const auto cores = static_cast<double>(std::ranges::count(allocation.members, true, std::logical_not()));
    const double cards = (static_cast<double>(allocation.members.size()) - cores) / outline_.workers_per_gpu;
    const double card_speed = outline_.gpu_speedup * line_.total() / std::max(outline_.cpu_seconds, 1e-9);
    return line_.of(share_) / ranks_ / (cores + cards * card_speed);
  }

  void work() {
    std::optional<std::string> stop_reason;
    const auto must_stop = [&] {
      if (!stop_reason) stop_reason = job_.stop_reason();
      return stop_reason || (time_limit_ && earlier_.resumed_seconds + clock_.seconds() >= *time_limit_);
    };
    queue_.put(ledger_.missing());
    const bool idle = ledger_.missing().empty() || must_stop();
    if (idle) queue_.close();
    WorkerPool pool(
        search_, outline_, queue_, job_.hardware, queue_.cost_left() / std::max(1.0, costs_.total()) / ranks_,
        [this](const Deliveries& deliveries, const std::string& source) { accept(deliveries, source); },
        [this](const std::string& note) { job_.note(note); });
    backend_ = idle && earlier_.resumed_seconds > 0 ? earlier_.backend : "cpu";
    if (!outline_.paces.empty() && !pool.allocation().members.empty())
      meter_.expect(expected_seconds(pool.allocation()));

    const double tick = ranks_ > 1 ? 0.002 : 0.02;
    for (;;) {
      const bool pool_ended = pool.wait(tick);
      job_.checkpointer.add_devices(pool.take_uses());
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

  // Only whole parts are saved, so a run that is always stopped too soon would get nowhere.
  std::string what_was_saved() const {
    const Spans missing = ledger_.missing();
    if (const std::uint64_t parts = ledger_.parts_added(); parts > 0 || missing.empty()) {
      return counted(parts, "part") + " of it in this run";
    }
    const double spent = clock_.seconds();
    if (spent < 1) return "none of it in this run";
    // The model leaves out the lists that a run's first part has to build.
    const double modelled = outline_.cpu_seconds * costs_.of(costs_.reach(missing[0].begin, 0)) / costs_.total();
    return fmt::format(
        "none of it in this run: only whole parts are saved, and the next takes over {}, so give a run {} or more",
        duration_name(spent), duration_name(std::max(4 * job_.clock.seconds(), 20 * modelled)));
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
    job_.checkpointer.add_devices(report.devices);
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
        {id_.key(),
         {outline_.label, outline_.units, fmt::format("{}", outline_.denominator), state, progress.share_done,
          earlier_.resumed_seconds + clock_.seconds(), progress.units_per_second, progress.seconds_left},
         ledger_.drain()});
  }

  const Stopwatch clock_;
  JobState& job_;
  Search& search_;
  const Outline& outline_;
  const SearchId id_;
  const std::optional<double> time_limit_;
  Followers& followers_;
  const int ranks_;
  const CostMap costs_;
  const TimeLine line_;
  const Spans share_;
  Ledger ledger_;
  const RunReport earlier_;
  Queue queue_;
  ProgressMeter meter_;
  std::string backend_;
  bool aborted_ = false;
};

// Every rank returns or throws what `decide` does here.
Reply decide_for_all(JobState& job, const std::string& name, const std::function<void(Followers&, Reply&)>& decide) {
  Followers followers(job.cluster, job.signature(name));
  Reply verdict{Reply::Order::verdict};
  try {
    decide(followers, verdict);
  } catch (const std::exception&) {
    verdict.error = std::current_exception();
  }
  followers.dismiss(verdict);
  if (verdict.error) std::rethrow_exception(verdict.error);
  return verdict;
}

}  // namespace

Outcome lead_search(JobState& job, Search& search, const SearchId& id, const SearchLimits& limits) {
  const Outline outline = outline_of(search, limits);
  const auto lead = [&](Followers& followers, Reply& verdict) {
    verdict.outcome = Leader(job, search, outline, id, limits, followers).run();
  };
  return decide_for_all(job, id.key(), lead).outcome;
}

std::string lead_choice(JobState& job, const std::string& name, const std::function<std::string()>& choose) {
  const auto lead = [&](Followers& followers, Reply& verdict) {
    verdict.choice = choose();
    while (!followers.all_finished()) {
      followers.serve([](const Report&) { return Reply{Reply::Order::abort}; });
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  };
  return decide_for_all(job, name, lead).choice;
}

}  // namespace queens
