#include "host/run/queue.hpp"

#include <algorithm>
#include <utility>

namespace queens {

void Queue::put(const Spans& spans) {
  if (spans.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const Span& span : spans) {
    if (span.begin >= limit_) continue;
    const Span wanted{span.begin, std::min(span.end, limit_)};
    waiting_.insert(wanted);
    cost_left_ += costs_.of(wanted);
  }
  changed_.notify_all();
}

Spans Queue::cut(const ChunkRequest& request) {
  double cost = request.cost;
  if (const double rivals = request.rivals * ranks_; rivals > 1) {
    cost = std::min(cost, std::max(request.least, (cost_left_ + expected_) / (2 * rivals)));
  }
  Spans chunk;
  while (!closed() && !waiting_.empty()) {
    const Span front = waiting_.front();
    Spans wanted = costs_.reach_in_batches(front.begin, cost);
    if (wanted.size() == 1) wanted[0].end = std::min(wanted[0].end, Part{front.begin.unit + request.most_units, 0});
    for (const Span& span : waiting_.within(wanted)) {
      waiting_.erase(span);
      chunk.push_back(span);
      const double taken = costs_.of(span);
      cost_left_ -= taken;
      cost -= taken;
    }
    // Only a gap in what is waiting leaves room for more.
    if (wanted.size() > 1 || chunk.back().end == wanted[0].end || cost <= 0) break;
  }
  if (waiting_.empty()) cost_left_ = 0;
  return chunk;
}

Spans Queue::take(const ChunkRequest& request) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed() || !waiting_.empty(); });
  return cut(request);
}

Spans Queue::take_if_any(const ChunkRequest& request) {
  const std::scoped_lock lock(mutex_);
  return cut(request);
}

Spans Queue::take_all() {
  const std::scoped_lock lock(mutex_);
  cost_left_ = 0;
  return std::exchange(waiting_, {}).spans();
}

void Queue::wait(Seconds longest) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, longest, [&] { return closed() || !waiting_.empty(); });
}

double Queue::cost_to_come() const {
  const std::scoped_lock lock(mutex_);
  return (cost_left_ + expected_) / ranks_;
}

double Queue::cost_left() const {
  const std::scoped_lock lock(mutex_);
  return cost_left_;
}

void Queue::expect(double cost) {
  const std::scoped_lock lock(mutex_);
  expected_ = cost;
}

void Queue::learn(Part part, const Tally& tally, const Goal& goal) {
  if (tally.by_score.empty()) return;
  if (goal.kind == Goal::Kind::best) tighten(tally.by_score.begin()->first);
  if (goal.kind == Goal::Kind::first) {
    const std::scoped_lock lock(mutex_);
    limit_ = std::min(limit_, part);
    waiting_.erase_from(limit_);
    cost_left_ = costs_.of(waiting_.spans());
  }
}

void Queue::tighten(int bound) {
  for (int old = bound_; bound < old && !bound_.compare_exchange_weak(old, bound);) {
  }
}

void Queue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace queens
