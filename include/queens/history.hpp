// What a journal records of how its work was done and checked. No total depends on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace queens {

// When something began, and which build did it.
struct Stamp {
  std::string time;  // UTC, as in 2027-01-04T17:30:00Z
  std::string version;
  std::string commit;  // with "-modified" if the sources were; empty if they did not come from git
  double seconds = 0;  // that it took
};

struct DeviceUse {
  std::string model;
  std::uint64_t spot_checks = 0;  // of its parts, that the CPU recomputed and agreed with
};
// By `host:device`.
using DeviceUses = std::map<std::string, DeviceUse>;

// One command that added work, as of its latest write.
struct RunEntry : Stamp {
  DeviceUses devices;
};

struct StoredUnit {
  std::size_t search = 0;  // its place in JournalStatus::searches
  std::uint64_t unit = 0;
};

struct AuditReport : Stamp {
  static constexpr const char* agreed = "agreed";
  static constexpr const char* stopped = "stopped";  // early, and all agreed until then
  static constexpr const char* mismatch = "mismatch";
  static constexpr std::size_t most_listed = 1000;

  std::uint64_t stored = 0;  // units, and parts of open units
  std::uint64_t audited = 0;
  std::uint64_t unused = 0;  // stored for searches that the answer turned out not to need, and so never drawn
  std::string outcome;
  std::uint64_t seed = 0;
  std::vector<StoredUnit> drawn;  // the first `most_listed`, unless it took them all
};

struct DiscardEntry : Stamp {
  std::vector<std::string> devices;
  std::uint64_t units = 0;
};

// Each list is in order of time.
struct History {
  std::vector<RunEntry> runs;
  std::vector<AuditReport> audits;
  std::vector<DiscardEntry> discards;

  // Over all the runs.
  DeviceUses devices() const;
};

void add_uses(DeviceUses& total, const DeviceUses& more);

}  // namespace queens
