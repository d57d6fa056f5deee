#include "host/run/runner.hpp"

#include "host/run/crew.hpp"
#include "host/run/estimate.hpp"
#include "host/run/ledger.hpp"
#include "host/run/progress.hpp"

namespace queens {

struct JobState {
  Stopwatch clock;
  Hardware hardware;
};

namespace {

void check_stop(const RunOptions& options, const Stopwatch& clock) {
  if (options.cancelled && options.cancelled()) throw Stopped("interrupted");
  if (options.time_limit && clock.seconds() >= *options.time_limit) throw Stopped("out of time");
}

}  // namespace

Runner::Runner(RunOptions options, Job /*job*/)
    : options_(std::move(options)), state_(new JobState{{}, Hardware(options_, {})}) {}

Runner::~Runner() = default;

Outcome Runner::run(Search& search, std::optional<double> time_limit) {
  const Stopwatch clock;
  check_stop(options_, state_->clock);
  const Plan plan = search.plan();
  const CostMap costs(search, plan.units);
  Ledger ledger(search, plan);
  if (options_.shard) ledger.confine(costs.shard(*options_.shard));
  Queue queue(costs, plan.goal.bound, 1);
  queue.put(ledger.missing());
  if (ledger.missing().empty()) queue.close();
  ProgressMeter meter(options_, plan.label, 0);
  const auto sink = [&](const Deliveries& deliveries, const std::string& source) {
    if (ledger.add(deliveries, source)) queue.close();
  };
  Crew crew(search, plan, queue, state_->hardware, 1, sink, [&](const std::string& text) {
    if (options_.on_note) options_.on_note(text);
  });
  while (!crew.wait(0.02)) {
    check_stop(options_, state_->clock);
    if (time_limit && clock.seconds() >= *time_limit) crew.stop();
    if (!meter.due()) continue;
    meter.update(1 - costs.of(ledger.missing()) / costs.total(), ledger.units_added());
    meter.report();
  }
  if (!queue.closed()) state_->hardware.fail_for_lack_of_devices();
  const bool complete = ledger.missing().empty() && !options_.shard;
  if (complete) ledger.check_bounds();
  return {ledger.total(), complete, {crew.on_gpu() ? "gpu" : "cpu", clock.seconds()}};
}

Estimate Runner::estimate(Search& search) {
  const Plan plan = search.plan();
  const CostMap costs(search, plan.units);
  const double share = options_.shard ? 1.0 / options_.shard->count : 1;
  // A job has several searches, and its estimate should come within a minute.
  const double seconds = std::max(0.5, (40 - state_->clock.seconds()) / 2);
  const Estimate whole = sample_time(search, plan, costs, state_->hardware.choose(plan, share), seconds,
                                     [&] { check_stop(options_, state_->clock); });
  return {whole.seconds * share, whole.low * share, whole.high * share};
}

void Runner::finish() {}

}  // namespace queens
