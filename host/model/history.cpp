#include "host/model/history.hpp"

#include <fmt/format.h>

#include <array>
#include <ctime>
#include <random>

#include "config.hpp"

namespace queens {

Stamp stamp_now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &utc));
  return {text.data(), config::version, config::commit};
}

std::uint64_t fresh_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(0, (std::uint64_t{1} << 53) - 1)(device);
}

std::string fresh_entry_name() { return fmt::format("{:014x}", fresh_seed()); }

void add_uses(DeviceUses& total, const DeviceUses& more) {
  for (const auto& [device, use] : more) {
    DeviceUse& sum = total[device];
    sum.spot_checks += use.spot_checks;
    if (sum.model.empty()) sum.model = use.model;
    // A scheduler may give the same number to another card.
    if (!use.model.empty() && !sum.model.contains(use.model)) sum.model += ", then " + use.model;
  }
}

DeviceUses History::devices() const {
  DeviceUses total;
  for (const RunEntry& run : runs) add_uses(total, run.devices);
  return total;
}

}  // namespace queens
