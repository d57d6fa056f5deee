#include "host/pictures/history_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "queens/notation.hpp"

namespace queens {

std::string build_name(const Stamp& stamp) {
  return fmt::format("{} ({})", stamp.version, stamp.commit.empty() ? "commit unknown" : stamp.commit);
}

std::string audit_line(const AuditReport& audit) {
  const char* const outcome = audit.outcome == AuditReport::agreed    ? ""
                              : audit.outcome == AuditReport::stopped ? ", and then it was stopped"
                                                                      : ", and then it found a MISMATCH";
  return fmt::format("audit at {}: {} of {} units agree{}; seed {}, version {}", audit.time, audit.audited,
                     audit.stored, outcome, audit.seed, build_name(audit));
}

std::string discard_line(const DiscardEntry& discard) {
  return fmt::format("discarded at {}: {} by {}", discard.time, counted(discard.units, "unit"),
                     fmt::join(discard.devices, ", "));
}

}  // namespace queens
