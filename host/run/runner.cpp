#include "host/run/runner.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#include "config.hpp"
#include "kernels/device.hpp"

namespace queens {
namespace {

class Collector final : public Control {
 public:
  explicit Collector(const Goal& goal) : goal_(goal), bound_(goal.bound) { total.bound = goal.bound; }
  bool cancelled() const override { return false; }
  int bound() const override { return bound_; }
  void deliver(Part part, Tally tally) override {
    const std::scoped_lock lock(mutex_);
    if (goal_.kind != Goal::Kind::first) {
      total.add(tally, goal_);
      bound_ = total.bound;
    } else if (!tally.by_score.empty() && (!first_ || part < *first_)) {
      first_ = part;
      total = std::move(tally);
      found = true;
    }
  }

  Tally total;
  std::atomic<bool> found = false;

 private:
  Goal goal_;
  std::atomic<int> bound_;
  std::optional<Part> first_;
  std::mutex mutex_;
};

}  // namespace

Runner::Runner(RunOptions options, Job job) : options_(std::move(options)), job_(std::move(job)) {}

Outcome Runner::run(Search& search, std::optional<double> /*time_limit*/) {
  const auto start = std::chrono::steady_clock::now();
  const Plan plan = search.plan();
  const bool on_gpu = options_.backend == Backend::gpu;
  const Gpus gpus = on_gpu ? find_gpus() : Gpus{};
  if (on_gpu && gpus.usable.empty()) throw std::runtime_error("no usable GPU: " + gpus.why_none);
  const int cores = options_.threads > 0 ? options_.threads : static_cast<int>(std::thread::hardware_concurrency());
  const int workers = on_gpu ? 1 : cores;
  search.prepare(options_.memory > 0 ? options_.memory : std::uint64_t{4} << 30, workers);

  Collector collector(plan.goal);
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    if constexpr (config::with_gpu) {
      if (on_gpu) gpu::bind_thread(gpus.usable[0].index);
    }
    const auto worker = on_gpu ? search.gpu_worker(gpus.usable[0]) : search.cpu_worker();
    const std::uint64_t chunk = 1 + plan.units / 256;
    for (std::uint64_t first = 0; !collector.found && (first = next.fetch_add(chunk)) < plan.units;) {
      std::vector<Part> parts;
      for (std::uint64_t unit = first; unit < std::min(plan.units, first + chunk); ++unit) {
        for (std::uint32_t index = 0, count = search.parts(unit); index < count; ++index)
          parts.push_back({unit, index});
      }
      worker->run(parts, collector);
    }
  };
  std::vector<std::future<void>> threads(workers);
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  for (auto& thread : threads) thread.get();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {std::move(collector.total), true, {on_gpu ? "gpu" : "cpu", elapsed.count()}};
}

}  // namespace queens
