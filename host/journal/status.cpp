#include "host/journal/journal.hpp"

namespace queens {

JournalStatus journal_status(const std::filesystem::path& path) {
  const Journal journal(path, RunLock::Mode::look);
  JournalStatus result{journal.job().command, journal.job().description, journal.shard(), journal.in_use()};
  for (const auto& [key, search] : journal.searches()) {
    result.searches.push_back(search);
    for (const Record& record : journal.records(key)) {
      for (const std::string& device : devices_of(record.sources))
        result.devices[device] += record.part ? 0 : record.units;
    }
  }
  for (const Accusation& accusation : journal.accusations()) {
    result.mismatches.push_back(accusation.device + " is suspect: " + accusation.message);
  }
  return result;
}

void for_each_subtotal(const std::filesystem::path& path, const std::function<void(const Subtotal&)>& visit) {
  const Journal journal(path, RunLock::Mode::look);
  for (const StoredSearch& search : journal.searches()) {
    // Read before visiting, so that a slow visitor does not keep a live run from writing.
    for (const Record& record : journal.records(search.key)) {
      for_each_result(record, [&](const Delivery& result) {
        const auto& [part, tally] = result;
        if (tally.by_score.empty())
          visit({search.status, part.unit, record.part, tally.bound, {}, 0, 0, record.sources});
        for (const auto& [score, bucket] : tally.by_score) {
          visit({search.status, part.unit, record.part, tally.bound, score, bucket.weight, bucket.stabilised,
                 record.sources});
        }
      });
    }
  }
}

}  // namespace queens
