#include "host/run/worker_pool.hpp"

#include <fmt/core.h>

#include <utility>

namespace queens {

WorkerPool::WorkerPool(Search& search, const Outline& outline, Queue& queue, Hardware& hardware, double share,
                       Sink sink, Note note)
    : search_(search),
      outline_(outline),
      queue_(queue),
      hardware_(hardware),
      share_(share),
      sink_(std::move(sink)),
      note_(std::move(note)) {
  try {
    start();
  } catch (...) {
    stop();
    throw;
  }
}

void WorkerPool::start() {
  Allocation allocation = hardware_.choose(outline_, share_);
  if (allocation.members.empty()) return;
  allocation_ = std::move(allocation);
  if (queue_.closed()) return;
  const std::size_t members = allocation_.members.size();
  search_.prepare(allocation_.memory, static_cast<int>(members) + (on_gpu() ? 1 : 0));
  chunk_costs_.resize(members);
  working_ = members;
  checks_.reset();
  if (on_gpu()) {
    checks_.emplace(search_, outline_);
    spawn([this] { checks_->run(); });
  }
  // A small search is over before a large machine has started all its threads.
  for (std::size_t member = 0; member < members && (on_gpu() || !queue_.closed()); ++member) {
    spawn([this, member, source = hardware_.source(allocation_.members[member])] { work(member, source); });
    // A tiny one is quicker on one thread, but the plan only guesses, so the others merely start late.
    if (constexpr double tiny = 0.001; member == 0 && !on_gpu() && outline_.cpu_seconds < tiny) {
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
      queue_.close();
    }
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = error;
    error = nullptr;
    if (--running_ == 0 || error_) ended_.notify_one();
  });
  ++running_;
}

void WorkerPool::work(std::size_t member, const std::string& source) {
  const std::optional<Gpu>& gpu = allocation_.members[member];
  std::optional<std::string> failure;
  try {
    WorkerThread(search_, outline_.goal, queue_, sink_, gpu ? &*checks_ : nullptr, source)
        .work(
            [&] { return allocation_.make_worker(member, search_); },
            ChunkSizer(outline_, queue_.costs().total(), gpu.has_value(), static_cast<int>(allocation_.members.size())),
            chunk_costs_[member]);
  } catch (const Mismatch& error) {
    throw DeviceMismatch(error.what(), source);
  } catch (const InputError&) {
    throw;
  } catch (const std::logic_error&) {
    throw;
  } catch (const std::exception& error) {
    if (!gpu) throw;
    failure = error.what();
  }
  const std::scoped_lock lock(mutex_);
  if (failure) failures_.emplace(gpu->index, *failure);
  if (--working_ == 0 && gpu) checks_->wind_down();
}

bool WorkerPool::wait(double seconds) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, Seconds(seconds), [&] { return running_ == 0 || error_; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  const bool ended = running_ == 0;
  const auto failures = std::exchange(failures_, {});
  lock.unlock();

  for (const auto& [gpu, why] : failures) {
    if (!hardware_.retire(gpu, why)) continue;
    note_(fmt::format("{} failed, and gives its work back: {}", devices_of(hardware_.source(Gpu{gpu}))[0], why));
  }
  if (!ended || threads_.empty()) return ended;
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  if (queue_.closed()) return true;
  start();  // every GPU has failed, and the CPU takes over if it may
  return threads_.empty();
}

void WorkerPool::stop() {
  queue_.close();
  if (checks_) checks_->abort();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

double WorkerPool::request() const {
  double sum = 0;
  for (const std::atomic<double>& cost : chunk_costs_) sum += cost.load(std::memory_order_relaxed);
  return sum;
}

}  // namespace queens
