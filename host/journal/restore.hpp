// Enters one search's stored results in its ledger.
#pragma once

#include "host/journal/contents.hpp"
#include "host/search/ledger.hpp"

namespace queens {

// Throws InputError unless every stored result is of a unit or a part that the search has.
void require_fit(const StoredSearch& stored, const Search& search, const Outline& outline);

// Work that is stored twice counts once, and throws Mismatch if the two disagree. Work that was pruned under a bound
// which no stored placement justifies, as after a faulty device's results are discarded, stays missing.
// The report's `resumed_seconds` is the time that the journals spent. `stored` may be null.
RunReport restore(Ledger& ledger, const Search& search, const Outline& outline, const StoredSearch* stored,
                  const Poll& poll);

}  // namespace queens
