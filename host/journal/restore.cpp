#include "host/journal/restore.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace queens {
namespace {

struct Stored {
  Record record;
  const Journal* journal;
};

std::string origin(const Stored& stored) {
  const std::optional<Shard>& shard = stored.journal->shard();
  return fmt::format("{} ({}{})", stored.journal->name(),
                     shard ? fmt::format("shard {}/{}, ", shard->index, shard->count) : "", stored.record.sources);
}

// The score up to which every result must be exact.
int needed_bound(const std::vector<Stored>& all, const Goal& goal) {
  int bound = goal.bound;
  if (goal.kind != Goal::Kind::best) return bound;
  for (const Stored& stored : all) {
    for_each_result(stored.record, [&](const Delivery& result) {
      if (!result.tally.by_score.empty()) bound = std::min(bound, result.tally.by_score.begin()->first);
    });
  }
  return bound;
}

// The records are all of whole units or all of parts, and in order.
void enter(Ledger& ledger, const Outline& outline, int needed, std::span<const Stored> records) {
  const auto start = [](const Stored& stored) { return Part{stored.record.unit, stored.record.part.value_or(0)}; };
  // Only results that a later record may repeat are held on to.
  std::map<Part, std::pair<Tally, const Stored*>> seen;
  for (const Stored& stored : records) {
    seen.erase(seen.begin(), seen.lower_bound(start(stored)));
    const Part next = &stored == &records.back() ? Part{UINT64_MAX, 0} : start((&stored)[1]);
    for_each_result(stored.record, [&](const Delivery& result) {
      const auto& [part, tally] = result;
      const bool is_hit = outline.goal.kind == Goal::Kind::first && !tally.by_score.empty();
      if (tally.bound < needed && !is_hit) return;
      if (const auto earlier = seen.find(part); earlier != seen.end()) {
        const auto& [earlier_tally, earlier_record] = earlier->second;
        if (agree(earlier_tally, tally, outline.goal)) return;
        throw Mismatch(fmt::format("{}: unit {} has {} in {}, but {} in {}; audit both, or rerun them afresh",
                                   outline.label, part.unit, describe(earlier_tally), origin(*earlier_record),
                                   describe(tally), origin(stored)));
      }
      if (part >= next) seen.emplace(part, std::pair(tally, &stored));
      if (stored.record.part) {
        ledger.restore_part(result, stored.record.sources);
      } else {
        ledger.restore_unit(part.unit, tally);
      }
    });
  }
}

}  // namespace

RunReport restore(Ledger& ledger, const Outline& outline, const std::string& key,
                  std::span<const Journal* const> journals) {
  RunReport report{"cpu"};
  std::vector<Stored> all;
  for (const Journal* const journal : journals) {
    if (const StoredSearch* const search = journal->find(key)) report.resumed_seconds += search->status.seconds;
    for (Record& record : journal->records(key)) {
      if (record.sources.find(":gpu") != std::string::npos) report.backend = "gpu";
      all.push_back({std::move(record), journal});
    }
  }
  // Whole units go first, and the ledger then turns away any stray parts of them.
  std::ranges::sort(all, {}, [](const Stored& stored) {
    return std::tuple(stored.record.part.has_value(), stored.record.unit, stored.record.part);
  });
  const auto parts = std::ranges::find_if(all, [](const Stored& stored) { return stored.record.part.has_value(); });
  const int needed = needed_bound(all, outline.goal);
  enter(ledger, outline, needed, {all.begin(), parts});
  enter(ledger, outline, needed, {parts, all.end()});
  return report;
}

}  // namespace queens
