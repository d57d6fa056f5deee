// Reads one search back from journals, for a resumed run and for a merge alike.
#pragma once

#include "host/journal/journal.hpp"
#include "host/search/ledger.hpp"

namespace queens {

// Work that is stored twice counts once, and throws Mismatch if the two disagree. Work that was pruned under a bound
// which no stored placement justifies, as after a faulty device's results are discarded, stays missing.
// The report's `resumed_seconds` is the time that the journals spent.
RunReport restore(Ledger& ledger, const Outline& outline, const std::string& key,
                  std::span<const Journal* const> journals);

}  // namespace queens
