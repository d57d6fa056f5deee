#include "host/run/worker_thread.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "host/run/recompute.hpp"

namespace queens {
namespace {

// How often a waiting thread looks for what the queue does not announce: a failed card, or a chunk to help with.
constexpr Seconds waiting_poll(0.005);

// About this share of the parts, without cutting any that a worker does together.
std::vector<Part> last_batches(const Search& search, std::span<const Part> parts, double share) {
  const auto batch_of = [&](Part part) { return Part{search.batch(part.unit).first, part.index}; };
  std::vector<Part> batches(parts.size());
  std::ranges::transform(parts, batches.begin(), batch_of);
  std::ranges::sort(batches);
  const auto skipped = static_cast<std::size_t>(std::max(0.0, 1 - share) * static_cast<double>(parts.size() - 1));
  std::vector<Part> last;
  std::ranges::copy_if(parts, std::back_inserter(last), [&](Part part) { return batch_of(part) >= batches[skipped]; });
  return last;
}

}  // namespace

WorkerThread::WorkerThread(PoolState& pool, std::size_t member, Card* card, std::string source)
    : pool_(pool),
      member_(member),
      card_(card),
      source_(std::move(source)),
      sizer_(pool.outline, pool.queue.costs().total(), card != nullptr,
             static_cast<int>(pool.allocation.members.size())) {
  if (pool.workload.mixed()) sizer_.start_small();
}

void WorkerThread::work() {
  if (card_ != nullptr && !card_->prove([&] { return stopped(); })) return;
  while (!stopped()) {
    assignment_ = take();
    if (!assignment_.chunk) continue;
    try {
      const double seconds = run_assignment();
      hand_on();
      give_back();
      card_ != nullptr ? examine_card(seconds) : rest(seconds);
    } catch (...) {
      if (card_ != nullptr) card_->fail();  // first, or its other threads would take the work again
      give_back();
      hand_on();
      throw;
    }
  }
}

Assignment WorkerThread::take() {
  Queue& queue = pool_.queue;
  Workload& workload = pool_.workload;
  ChunkRequest request = sizer_.request();
  request.rivals = workload.rivals(member_);
  Spans spans = pool_.allocation.on_gpu() ? queue.take_if_any(request) : queue.take(request);
  helping_ = spans.empty();
  if (helping_) {
    Assignment help = workload.help(member_, request);
    if (!help.chunk) queue.wait(waiting_poll);
    return help;
  }

  double cost = queue.costs().of(spans);
  std::vector<Part> parts;
  expand(pool_.search, spans, sizer_.most_parts(), parts);
  cost -= queue.costs().of(spans);
  queue.put(spans);
  const auto chunk = std::make_shared<Chunk>(std::move(parts), cost);
  workload.begin(member_, chunk, std::max(cost, request.cost));
  return {chunk, chunk->parts()};
}

// Returns the seconds that it took.
double WorkerThread::run_assignment() {
  const auto [chunk, parts] = assignment_;
  delivered_.assign(parts.size(), false);
  deliveries_ = 0;
  const auto sharing_the_card = card_ != nullptr ? card_->begin_chunk() : std::shared_lock<std::shared_mutex>();
  if (!worker_) worker_ = pool_.allocation.make_worker(member_, pool_.search);
  const Stopwatch spent;
  worker_->run(parts, *this);
  const double seconds = spent.seconds();
  if (deliveries_ < parts.size() && !cancelled()) fail_for_undelivered_parts();
  const double cost = chunk->cost_of(parts.first(deliveries_));
  sizer_.record(cost, seconds);
  pool_.workload.record(member_, cost, seconds);
  return seconds;
}

void WorkerThread::examine_card(double seconds) {
  if (stopped() || deliveries_ < assignment_.parts.size()) return;
  const std::span<const Part> parts = assignment_.parts;
  {
    const auto sharing_the_card = card_->begin_chunk();
    pool_.checks.offer_loosened(*worker_, parts, bound(), source_);
  }
  if (!card_->tuning_is_due(seconds, pool_.queue.cost_to_come() / pool_.workload.rate())) return;
  constexpr double sample_seconds = 0.25;
  card_->tune(*worker_, last_batches(pool_.search, parts, sample_seconds / seconds), bound(),
              [&] { return stopped(); });
}

// A core that is kept back still works now and then, until a long chunk has settled its rate.
void WorkerThread::rest(double worked_seconds) const {
  const double longest = worked_seconds < Workload::long_chunk_seconds ? 30 * worked_seconds : HUGE_VAL;
  for (const Stopwatch rested; pool_.workload.kept_back(member_) && !stopped() && rested.seconds() < longest;) {
    std::this_thread::sleep_for(waiting_poll);
  }
}

void WorkerThread::deliver(Part part, Tally tally) {
  const std::span<const Part> parts = assignment_.parts;
  std::size_t at = deliveries_;
  if (at >= parts.size() || parts[at] != part) at = std::ranges::lower_bound(parts, part) - parts.begin();
  if (at == parts.size() || parts[at] != part || delivered_[at]) fail_for_undelivered_parts();
  delivered_[at] = true;
  ++deliveries_;
  if (!assignment_.chunk->claim(parts[at])) return;

  const Goal& goal = pool_.outline.goal;
  const bool improves = !tally.by_score.empty() && goal.kind != Goal::Kind::all &&
                        (goal.kind == Goal::Kind::first || tally.by_score.begin()->first < bound());
  batch_.push_back({part, std::move(tally)});
  constexpr double longest_wait = 0.25;
  if (improves || since_batch_.seconds() > longest_wait) hand_on();
}

void WorkerThread::hand_on() {
  since_batch_.restart();
  if (batch_.empty()) return;
  Deliveries batch = std::move(batch_);
  batch_.clear();
  if (!std::ranges::is_sorted(batch, {}, &Delivery::part)) std::ranges::sort(batch, {}, &Delivery::part);
  if (card_ != nullptr) {
    pool_.checks.offer(batch, source_);
    pool_.gpu_delivered = true;
  }
  // In this order, a journal never holds a bound without the placement that it came from.
  pool_.sink(batch, source_);
  for (const auto& [part, tally] : batch) pool_.queue.learn(part, tally, pool_.outline.goal);
  batch.clear();
  batch_ = std::move(batch);
}

// A helper's parts are still their owner's.
void WorkerThread::give_back() {
  if (helping_ || assignment_.chunk->finished()) return;
  PartSet unfinished;
  for (const Part& part : assignment_.parts) {
    if (assignment_.chunk->claim(part)) unfinished.insert({part, part_after(part, pool_.search.parts(part.unit))});
  }
  pool_.queue.put(unfinished.spans());
}

}  // namespace queens
