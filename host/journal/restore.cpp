#include "host/journal/restore.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace queens {
namespace {

using RecordList = std::span<const Record* const>;

std::string origin_of(const Record& record) { return fmt::format("{} ({})", record.origin, record.sources); }

// The score up to which every result must be exact.
int needed_bound(const Records& records, const Goal& goal, const Poll& poll) {
  int bound = goal.bound;
  if (goal.kind != Goal::Kind::best) return bound;
  for (const Record& record : records) {
    poll();
    for_each_result(record, [&](const Delivery& result) {
      if (!result.tally.by_score.empty()) bound = std::min(bound, result.tally.by_score.begin()->first);
    });
  }
  return bound;
}

// The records are all of whole units or all of parts, and in order.
void enter(Ledger& ledger, const Outline& outline, int needed, RecordList records, const Poll& poll) {
  const auto start = [](const Record& record) { return Part{record.unit, record.part.value_or(0)}; };
  // Only results that a later record may repeat are held on to.
  std::map<Part, std::pair<Tally, const Record*>> seen;
  for (std::size_t at = 0; at < records.size(); ++at) {
    poll();
    const Record& record = *records[at];
    seen.erase(seen.begin(), seen.lower_bound(start(record)));
    const Part next = at + 1 == records.size() ? Part{UINT64_MAX, 0} : start(*records[at + 1]);
    for_each_result(record, [&](const Delivery& result) {
      const auto& [part, tally] = result;
      const bool is_hit = outline.goal.kind == Goal::Kind::first && !tally.by_score.empty();
      if (tally.bound < needed && !is_hit) return;
      if (const auto earlier = seen.find(part); earlier != seen.end()) {
        const auto& [earlier_tally, earlier_record] = earlier->second;
        if (agree(earlier_tally, tally, outline.goal)) return;
        throw Mismatch(fmt::format("{}: unit {} has {} in {}, but {} in {}; audit both, or rerun them afresh",
                                   outline.label, part.unit, describe(earlier_tally), origin_of(*earlier_record),
                                   describe(tally), origin_of(record)));
      }
      if (part >= next) seen.emplace(part, std::pair(tally, &record));
      if (record.part) {
        ledger.restore_part(result, record.sources);
      } else {
        ledger.restore_unit(part.unit, tally);
      }
    });
  }
}

}  // namespace

void require_fit(const StoredSearch& stored, const Search& search, const Outline& outline) {
  const bool same_shape =
      stored.status.units == outline.units && stored.status.denominator == to_string(outline.denominator);
  for (const Record& record : stored.records) {
    if (same_shape && record.unit + record.units <= outline.units &&
        (!record.part || *record.part < search.parts(record.unit))) {
      continue;
    }
    throw InputError(fmt::format("the journal {} is damaged: its results for {} do not fit its recipe", record.origin,
                                 outline.label));
  }
}

RunReport restore(Ledger& ledger, const Search& search, const Outline& outline, const StoredSearch* stored,
                  const Poll& poll) {
  RunReport report{"cpu"};
  if (stored == nullptr) return report;
  require_fit(*stored, search, outline);
  report.resumed_seconds = stored->status.seconds;
  std::vector<const Record*> all;
  for (const Record& record : stored->records) {
    if (record.sources.contains(":gpu")) report.backend = "gpu";
    all.push_back(&record);
  }
  // Whole units go first, and the ledger then turns away any stray parts of them.
  std::ranges::stable_sort(
      all, {}, [](const Record* record) { return std::tuple(record->part.has_value(), record->unit, record->part); });
  const auto parts = std::ranges::find_if(all, [](const Record* record) { return record->part.has_value(); });
  const int needed = needed_bound(stored->records, outline.goal, poll);
  enter(ledger, outline, needed, {all.begin(), parts}, poll);
  enter(ledger, outline, needed, {parts, all.end()}, poll);
  return report;
}

}  // namespace queens
