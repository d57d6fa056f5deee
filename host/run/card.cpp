#include "host/run/card.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/run/recompute.hpp"
#include "host/search/part_set.hpp"
#include "kernels/device.hpp"

namespace queens {
namespace {

// Where two runs of the same parts differ, if they do.
std::optional<std::pair<Delivery, Delivery>> first_difference(Deliveries one, Deliveries other, const Goal& goal) {
  std::ranges::sort(one, {}, &Delivery::part);
  std::ranges::sort(other, {}, &Delivery::part);
  const auto [left, right] = std::ranges::mismatch(
      one, other, [&](const Delivery& a, const Delivery& b) { return agree(a.tally, b.tally, goal); });
  if (left == one.end() || right == other.end()) return std::nullopt;
  return std::pair(*left, *right);
}

void run_trial(Search& trial, const Gpu& gpu, const Card::Cancelled& cancelled) {
  constexpr std::uint64_t memory = 256 << 20;
  const Outline outline = trial.outline();
  Spans whole{whole_units(0, outline.units)};
  std::vector<Part> parts;
  expand(trial, whole, SIZE_MAX, parts);
  trial.prepare(memory, 2);
  const Deliveries known = recompute(*trial.cpu_worker(), parts, outline.goal.bound, cancelled).deliveries;
  const Deliveries found = recompute(*trial.gpu_worker(gpu), parts, outline.goal.bound, cancelled).deliveries;
  if (cancelled()) return;
  if (std::ranges::all_of(known, [](const Delivery& delivery) { return delivery.tally.by_score.empty(); })) {
    throw std::logic_error("a trial that finds nothing proves nothing");
  }
  if (const auto difference = first_difference(found, known, outline.goal)) {
    throw Mismatch(fmt::format("gpu{} failed its trial on {}: it found {}, but the CPU finds {}", gpu.index,
                               outline.label, describe(difference->first.tally), describe(difference->second.tally)));
  }
}

}  // namespace

bool Card::prove(const Cancelled& cancelled) {
  const std::scoped_lock lock(gate_);
  if (proved_ || failed_) return !failed_;
  try {
    gpu::bind_thread(gpu_.index);
    if (const std::unique_ptr<Search> trial = search_.trial()) run_trial(*trial, gpu_, cancelled);
  } catch (...) {
    fail();  // before the next thread gets in
    throw;
  }
  return proved_ = !cancelled();
}

std::shared_lock<std::shared_mutex> Card::begin_chunk() {
  const std::scoped_lock lock(gate_);
  gpu::thread_settings = settings_;
  return std::shared_lock(in_use_);
}

bool Card::tuning_is_due(double seconds, double seconds_left) const {
  constexpr double long_run = 180;
  constexpr double measurable = 0.1;
  // A search's first units say little about the rest, so early on the plan's guess must agree.
  const double plausible = std::max(outline_.cpu_seconds / outline_.gpu_speedup, 6 * clock_.seconds());
  return seconds >= measurable && std::min(seconds_left, plausible) > long_run && clock_.seconds() >= next_tuning_;
}

void Card::tune(Worker& worker, std::span<const Part> parts, int bound, const Cancelled& cancelled) {
  const std::scoped_lock alone(gate_);
  if (clock_.seconds() < next_tuning_) return;
  const std::scoped_lock drained(in_use_);
  const Stopwatch spent;

  // The first run warms the caches, and shows which settings these parts depend on.
  gpu::thread_settings = settings_;
  const Deliveries expected = recompute(worker, parts, bound, cancelled).deliveries;
  gpu::Settings best = gpu::thread_settings;
  const auto time = [&](const gpu::Settings& settings) {
    gpu::thread_settings = settings;
    const Stopwatch watch;
    const Recomputed again = recompute(worker, parts, bound, cancelled);
    const double seconds = watch.seconds() - again.setup_seconds;
    if (!cancelled() && first_difference(again.deliveries, expected, outline_.goal)) {
      throw Mismatch(fmt::format("{}: gpu{} gave two answers for the same parts", outline_.label, gpu_.index));
    }
    return seconds;
  };

  constexpr double clear_gain = 0.97;
  double best_seconds = time(best);
  for (const auto& [name, setting] : gpu::Settings(best)) {
    for (const int choice : setting.choices) {
      if (choice == setting.value || cancelled()) continue;
      gpu::Settings tried = best;
      tried[name].value = choice;
      if (const double seconds = time(tried); seconds < clear_gain * best_seconds) {
        best = tried;
        best_seconds = seconds;
      }
    }
  }
  for (const auto& [name, setting] : best) settings_[name] = {setting.value};
  // The work changes as a search goes on, so tune again, for half a percent of the time.
  next_tuning_ = clock_.seconds() + 200 * spent.seconds();
}

}  // namespace queens
