// The calls that need nothing but the file, whatever its format.
#include "host/journal/journal.hpp"

namespace queens {

JournalStatus journal_status(const std::filesystem::path& path) {
  Journal journal(path, RunLock::Mode::look);
  const Contents contents = journal.take_contents();
  JournalStatus result{contents.job.command, contents.job.description, contents.shard, journal.in_use()};
  for (const StoredSearch& search : contents.searches) {
    result.searches.push_back(search.status);
    add_units_by_device(search.records, result.devices);
  }
  for (const Accusation& accusation : journal.accusations()) {
    result.mismatches.push_back(accusation.device + " is suspect: " + accusation.message);
  }
  result.history = read_history(contents.history);
  return result;
}

void for_each_subtotal(const std::filesystem::path& path, const std::function<void(const Subtotal&)>& visit) {
  const Contents contents = Journal(path, RunLock::Mode::look).take_contents();
  for (const StoredSearch& search : contents.searches) {
    for (const Record& record : search.records) {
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

std::uint64_t discard_work(const std::filesystem::path& path, std::span<const std::string> devices) {
  return Journal(path, RunLock::Mode::hold).discard(devices);
}

}  // namespace queens
