// The entries of a journal's history in one line each, for `status` and `report`.
#pragma once

#include <string>

#include "queens/history.hpp"

namespace queens {

// `0.2.0 (4f1c0d2a9b3e)`.
std::string build_name(const Stamp& stamp);

std::string audit_line(const AuditReport& audit);
std::string discard_line(const DiscardEntry& discard);

}  // namespace queens
