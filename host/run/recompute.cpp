#include "host/run/recompute.hpp"

#include <future>

namespace queens {
namespace {

class Collector final : public Control {
 public:
  Collector(int bound, const std::function<bool()>& cancelled, Purpose purpose)
      : bound_(bound), cancelled_(cancelled), purpose_(purpose) {}
  bool cancelled() const override { return cancelled_(); }
  int bound() const override { return bound_; }
  void deliver(Part part, Tally tally) override { result.deliveries.push_back({part, std::move(tally)}); }
  void exclude_setup(double seconds) override { result.setup_seconds += seconds; }
  void add_skipped(double seconds) override { result.skipped_seconds += seconds; }
  bool only_timing() const override { return purpose_ == Purpose::timing; }

  Recomputed result;

 private:
  int bound_;
  const std::function<bool()>& cancelled_;
  Purpose purpose_;
};

}  // namespace

Recomputed recompute(Worker& worker, std::span<const Part> parts, int bound, const std::function<bool()>& cancelled,
                     Purpose purpose) {
  Collector collector(bound, cancelled, purpose);
  worker.run(parts, collector);
  if (collector.result.deliveries.size() != parts.size() && !cancelled()) fail_for_undelivered_parts();
  return std::move(collector.result);
}

void run_threads(std::size_t count, const std::function<void(std::size_t)>& work, const std::function<void()>& poll,
                 std::atomic<bool>& abandoned) {
  const auto guarded = [&](const auto& body) {
    try {
      body();
    } catch (...) {
      abandoned = true;
      throw;
    }
  };
  std::vector<std::future<void>> threads;
  guarded([&] {
    for (std::size_t index = 0; index < count; ++index) {
      threads.push_back(std::async(std::launch::async, [&, index] { guarded([&] { work(index); }); }));
    }
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) poll();
      thread.get();
    }
  });
}

void fail_for_undelivered_parts() { throw std::logic_error("a worker did not hand in exactly the parts it was given"); }

}  // namespace queens
