// A journal's history as it is stored: entries of JSON, each under a random name, so that a merge keeps one of each.
#pragma once

#include <map>
#include <string>

#include "queens/history.hpp"

namespace queens {

using StoredHistory = std::map<std::string, std::string>;

Stamp stamp_now();
std::string fresh_entry_name();
// At most 53 bits, which any reader of JSON keeps exact.
std::uint64_t fresh_seed();

std::string to_entry(const RunEntry& run);
std::string to_entry(const AuditReport& audit);
std::string to_entry(const DiscardEntry& discard);

// Passes over the kinds of entry that later versions may add. Throws InputError.
History read_history(const StoredHistory& stored);

}  // namespace queens
