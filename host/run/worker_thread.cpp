#include "host/run/worker_thread.hpp"

#include <algorithm>

#include "host/run/recompute.hpp"

namespace queens {

void WorkerThread::work(const std::function<std::unique_ptr<Worker>()>& make_worker, ChunkSizer sizer,
                        std::atomic<double>& chunk_cost) {
  std::unique_ptr<Worker> worker;
  for (Spans spans; !(spans = queue_.take(sizer.request())).empty();) {
    double cost = queue_.costs().of(spans);
    chunk_.clear();
    expand(search_, spans, sizer.most_parts(), chunk_);
    cost -= queue_.costs().of(spans);
    queue_.put(spans);
    delivered_.assign(chunk_.size(), false);
    deliveries_ = 0;
    chunk_cost.store(std::max(cost, sizer.request().cost), std::memory_order_relaxed);
    try {
      if (!worker) worker = make_worker();
      const Stopwatch spent;
      worker->run(chunk_, *this);
      sizer.record(cost, spent.seconds());
      if (deliveries_ < chunk_.size() && !cancelled()) fail_for_undelivered_parts();
      hand_on();
      if (checks_ != nullptr) checks_->offer_loosened(*worker, chunk_, bound(), source_);
    } catch (...) {
      give_back();
      hand_on();
      throw;
    }
  }
}

void WorkerThread::deliver(Part part, Tally tally) {
  std::size_t at = deliveries_;
  if (at >= chunk_.size() || chunk_[at] != part) at = std::ranges::lower_bound(chunk_, part) - chunk_.begin();
  if (at == chunk_.size() || chunk_[at] != part || delivered_[at]) fail_for_undelivered_parts();
  delivered_[at] = true;
  ++deliveries_;

  const bool improves = !tally.by_score.empty() && goal_.kind != Goal::Kind::all &&
                        (goal_.kind == Goal::Kind::first || tally.by_score.begin()->first < bound());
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
  if (checks_ != nullptr) checks_->offer(batch, source_);
  // In this order, a journal never holds a bound without the placement that it came from.
  sink_(batch, source_);
  for (const auto& [part, tally] : batch) queue_.learn(part, tally, goal_);
  batch.clear();
  batch_ = std::move(batch);
}

void WorkerThread::give_back() {
  PartSet unfinished;
  for (std::size_t at = 0; at < chunk_.size(); ++at) {
    if (!delivered_[at]) unfinished.insert({chunk_[at], part_after(chunk_[at], search_.parts(chunk_[at].unit))});
  }
  queue_.put(unfinished.spans());
}

}  // namespace queens
