#include "host/run/worker_pool.hpp"

#include <utility>

namespace queens {

WorkerPool::WorkerPool(Search& search, const Outline& outline, Queue& queue, Hardware& hardware, double share,
                       Sink sink, Note note)
    : hardware_(hardware),
      note_(std::move(note)),
      state_(search, outline, queue, hardware.choose(outline, share), std::move(sink)) {
  if (state_.allocation.members.empty() || queue.closed()) return;
  if (const std::optional<std::string> missing = hardware.note_on_missing_gpu(outline, share)) note_(*missing);
  try {
    start();
  } catch (...) {
    stop();
    throw;
  }
}

void WorkerPool::start() {
  const auto& [members, memory] = state_.allocation;
  for (const std::optional<Gpu>& gpu : members) {
    if (!gpu) continue;
    cards_.try_emplace(gpu->index, *gpu, state_.search, state_.outline);
    ++feeders_;
  }
  state_.search.prepare(memory, static_cast<int>(members.size()) + (cards_.empty() ? 0 : 1));
  if (!cards_.empty()) spawn([this] { state_.checks.run(); });
  // A small search is over before a large machine has started all its threads.
  for (std::size_t member = 0; member < members.size() && (members[member] || !state_.queue.closed()); ++member) {
    spawn([this, member, source = hardware_.source(members[member])] { work(member, source); });
    // A tiny one is quicker on one thread, but the plan only guesses, so the others merely start late.
    if (constexpr double tiny = 0.001; member == 0 && cards_.empty() && state_.outline.cpu_seconds < tiny) {
      std::unique_lock lock(mutex_);
      ended_.wait_for(lock, Seconds(2 * tiny), [&] { return running_ == 0; });
    }
  }
}

void WorkerPool::spawn(std::function<void()> body) {
  const std::scoped_lock counting(mutex_);
  threads_.emplace_back([this, body = std::move(body)] {
    std::exception_ptr error;
    try {
      body();
    } catch (...) {
      error = std::current_exception();
      state_.queue.close();
    }
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = error;
    error = nullptr;
    if (--running_ == 0 || error_) ended_.notify_one();
  });
  ++running_;
}

void WorkerPool::work(std::size_t member, const std::string& source) {
  const std::optional<Gpu>& gpu = state_.allocation.members[member];
  Card* const card = gpu ? &cards_.at(gpu->index) : nullptr;
  std::optional<GpuFailure> failure;
  try {
    state_.allocation.run_member(member, [&] { WorkerThread(state_, member, card, source).work(); });
  } catch (const Mismatch& error) {
    throw DeviceMismatch(error.what(), source);
  } catch (const GpuFailure& error) {
    failure = error;
  }
  state_.workload.leave(member);
  const std::scoped_lock lock(mutex_);
  if (failure) failures_.push_back(*failure);
  if (gpu && --feeders_ == 0) state_.checks.wind_down();
}

bool WorkerPool::wait(double seconds) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, Seconds(seconds), [&] { return running_ == 0 || error_; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  const bool ended = running_ == 0;
  const std::vector<GpuFailure> failures = std::exchange(failures_, {});
  lock.unlock();

  for (const GpuFailure& failure : failures) {
    const char* const consequence = cards_.at(failure.gpu).proved() ? "gives its work back" : "is passed over";
    const std::optional<std::string> note = hardware_.retire(failure, consequence);
    // With nobody left to take the work, the run's error says it all.
    if (note && (!hardware_.lacks_devices() || state_.queue.ranks() > 1)) note_(*note);
  }
  return ended;
}

DeviceUses WorkerPool::take_uses() {
  DeviceUses uses = state_.checks.take_passed();
  if (std::exchange(models_taken_, true)) return uses;
  static const std::string processor = processor_name();
  for (const std::optional<Gpu>& gpu : state_.allocation.members)
    uses[devices_of(hardware_.source(gpu))[0]].model = gpu ? gpu->name : processor;
  return uses;
}

void WorkerPool::stop() {
  state_.queue.close();
  state_.checks.abort();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

}  // namespace queens
