#include "host/run/spot_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/run/recompute.hpp"

namespace queens {
namespace {

// What checks may add to a run: this share of its time, or a moment if it is short.
double allowance(double run_seconds, double moment) { return std::max(moment, 0.02 * run_seconds); }

}  // namespace

void SpotChecks::consider(Slot& slot, const Delivery& delivery) {
  if (random_() % ++slot.offered == 0) slot.held = delivery;
}

void SpotChecks::offer(const Deliveries& deliveries, const std::string& source) {
  const std::scoped_lock lock(mutex_);
  Device& device = devices_[source];
  for (const Delivery& delivery : deliveries) {
    consider(device.any, delivery);
    if (!delivery.tally.by_score.empty()) consider(device.found, delivery);
  }
  changed_.notify_one();
}

void SpotChecks::offer_loosened(Worker& worker, std::span<const Part> parts, int bound, const std::string& source) {
  constexpr std::size_t most_parts = 64;
  std::unique_lock lock(mutex_);
  Device& device = devices_[source];
  const double seconds = allowance(clock_.seconds(), 0.1) - device.loosened_seconds;
  if (outline_.check_slack <= 0 || device.found.held || device.found.checks > 0 || seconds < 0.05) return;
  std::vector<Part> sample;
  std::ranges::sample(parts, std::back_inserter(sample), most_parts, random_);
  lock.unlock();

  const Stopwatch spent;
  const auto cancelled = [&] { return aborted_ || spent.seconds() > seconds; };
  Deliveries found;
  for (int slack = 0; found.empty() && slack < outline_.check_slack && !cancelled();) {
    slack = std::min(2 * slack + 1, outline_.check_slack);
    found = recompute(worker, sample, bound + slack, cancelled).deliveries;
    std::erase_if(found, [](const Delivery& delivery) { return delivery.tally.by_score.empty(); });
  }

  lock.lock();
  device.loosened_seconds += spent.seconds();
  for (const Delivery& delivery : found) consider(device.found, delivery);
  changed_.notify_one();
}

SpotChecks::Priority SpotChecks::priority_of(const Device& device, const Slot& slot) {
  const bool has_placement = &slot == &device.found;
  // A device's first check is never cut short, so one under a loosened bound, which may be slow, cannot count as it.
  const bool found_by_loosening = device.loosened_seconds > 0;
  const int ordinary_checks = device.any.checks + (found_by_loosening ? 0 : device.found.checks);
  if (ordinary_checks == 0 && !(has_placement && found_by_loosening)) return Priority::first_of_device;
  return has_placement && slot.checks == 0 ? Priority::first_found : Priority::extra;
}

// The most urgent result first, and of equals, the one from the slot that has been checked least.
std::optional<SpotChecks::Check> SpotChecks::pick(bool extra_allowed) {
  struct Candidate {
    Slot* slot;
    const std::string* source;
    Priority priority;
    auto urgency() const { return std::pair(priority, -slot->checks); }
  };
  std::vector<Candidate> candidates;
  for (auto& [source, device] : devices_) {
    for (Slot* const slot : {&device.found, &device.any}) {
      const Priority priority = priority_of(device, *slot);
      if (slot->held && (extra_allowed || priority != Priority::extra)) candidates.push_back({slot, &source, priority});
    }
  }
  if (candidates.empty()) return std::nullopt;

  const auto [slot, source, priority] = std::ranges::max(candidates, {}, &Candidate::urgency);
  Check check{std::move(*slot->held), *source, priority};
  *slot = {.checks = slot->checks + 1};
  return check;
}

std::optional<SpotChecks::Check> SpotChecks::next(double rest_until) {
  std::unique_lock lock(mutex_);
  while (!aborted_) {
    const bool last_round = wound_down_at_ >= 0;
    const double rest = rest_until - clock_.seconds();
    if (auto check = pick(!last_round && rest <= 0); check || last_round) return check;
    changed_.wait_for(lock, Seconds(rest > 0 ? rest : 1));
  }
  return std::nullopt;
}

bool SpotChecks::given_up(Priority priority) const {
  const double ended = wound_down_at_;
  if (aborted_) return true;
  if (ended < 0 || priority == Priority::first_of_device) return false;
  return priority == Priority::extra || clock_.seconds() > ended + allowance(ended, 1);
}

void SpotChecks::run() {
  std::unique_ptr<Worker> worker;
  for (double rest_until = 0; const std::optional<Check> check = next(rest_until);) {
    if (!worker) worker = search_.cpu_worker();
    const Stopwatch spent;
    const auto& [part, claimed] = check->delivery;
    const Recomputed again = recompute(*worker, {&part, 1}, claimed.bound, [&] { return given_up(check->priority); });
    if (!again.deliveries.empty() && !agree(claimed, again.deliveries[0].tally, outline_.goal)) {
      throw DeviceMismatch(
          fmt::format("{}: a spot check failed: in unit {}, part {}, {} found {}, but the CPU finds {}", outline_.label,
                      part.unit, part.index, devices_of(check->source)[0], describe(claimed),
                      describe(again.deliveries[0].tally)),
          check->source);
    }
    if (!again.deliveries.empty()) {
      const std::scoped_lock lock(mutex_);
      ++passed_[devices_of(check->source)[0]].spot_checks;
    }
    // A quarter of one core, so that the threads which feed the cards never wait for one.
    rest_until = clock_.seconds() + std::max(0.002, 3 * spent.seconds());
  }
}

DeviceUses SpotChecks::take_passed() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(passed_, {});
}

void SpotChecks::wind_down() {
  const std::scoped_lock lock(mutex_);
  wound_down_at_ = clock_.seconds();
  changed_.notify_one();
}

void SpotChecks::abort() {
  const std::scoped_lock lock(mutex_);
  aborted_ = true;
  changed_.notify_one();
}

}  // namespace queens
