#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "host/jobs/replay.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {

Merger::Merger(std::vector<const Journal*> journals, RunOptions options)
    : Runner(std::move(options), journals.at(0)->job()), journals_(std::move(journals)) {
  for (const Journal* const journal : journals_) journal->require_job(journals_[0]->job());
}

Outcome Merger::run(Search& search, std::optional<double> /*time_limit*/) {
  const Stopwatch clock;
  const Outline outline = search.outline();
  const std::string key = keys_.next(outline);
  if (!std::exchange(begun_, true)) {
    for (const Journal* const journal : journals_) journal->require_first_search(key);
  }
  inspect(search, outline, key);

  Ledger ledger(search, outline);
  RunReport report = restore(ledger, outline, key, journals_);
  const Spans missing = ledger.missing();
  // A cell that a sweep gave up on is a bound in the merged table, as it would have been in the unsplit one.
  const bool given_up = std::ranges::any_of(journals_, [&](const Journal* journal) {
    const StoredSearch* const stored = journal->find(key);
    return stored != nullptr && stored->status.state == SearchStatus::out_of_time;
  });
  if (missing.empty()) {
    ledger.check_bounds();
    shares_done_[key] = 1;
  } else {
    const CostMap costs(search, outline.units);
    shares_done_[key] = 1 - costs.of(missing) / costs.total();
    if (!given_up) note_missing(costs, outline, missing);
  }
  report.seconds = clock.seconds();
  return {ledger.total(), missing.empty(), report};
}

void Merger::note_missing(const CostMap& costs, const Outline& outline, const Spans& missing) {
  if (first_gap_.empty()) {
    first_gap_ = fmt::format("{:.3g}% of {} is missing, starting at unit {}", 100 * costs.of(missing) / costs.total(),
                             outline.label, missing[0].begin.unit);
  }
  PartSet gaps;
  for (const Span& span : missing) gaps.insert(span);
  std::set<int> counts;
  for (const Journal* const journal : journals_) {
    if (journal->shard()) counts.insert(journal->shard()->count);
  }
  for (const int count : counts) {
    const std::vector<Spans> shards = costs.shards(count);
    for (int index = 0; index < count; ++index) {
      if (!gaps.within(shards[index]).empty()) shards_to_run_[count].insert(index);
    }
  }
}

std::string Merger::missing() const {
  if (first_gap_.empty()) return "";
  if (shards_to_run_.empty()) return first_gap_ + "; resume the run";
  std::vector<std::string> choices;
  for (const auto& [count, indices] : shards_to_run_) {
    constexpr std::size_t most_named = 100;
    std::vector<std::string> names;
    for (const int index : indices) {
      if (names.size() < most_named) names.push_back(fmt::format("{}/{}", index, count));
    }
    if (indices.size() > most_named) names.push_back(fmt::format("and {} more", indices.size() - most_named));
    choices.push_back(fmt::format("shard{} {}", indices.size() > 1 ? "s" : "", fmt::join(names, " ")));
  }
  return fmt::format("{}; run or finish {}", first_gap_, fmt::join(choices, ", or else "));
}

void Merger::write(const std::filesystem::path& output) const {
  Changes all;
  for (const Journal* const journal : journals_) {
    for (const auto& [key, status] : journal->searches()) {
      const auto same_key = [&key = key](const auto& entry) { return entry.first.key == key; };
      const std::size_t at = std::ranges::find_if(all, same_key) - all.begin();
      if (at == all.size()) {
        all.push_back({{key, {status.label, status.units, status.denominator, SearchStatus::unfinished}}, {}});
      }
      SearchStatus& merged = all[at].first.status;
      merged.seconds += status.seconds;
      if (status.state == SearchStatus::out_of_time) merged.state = status.state;
      for (Record& record : journal->records(key)) all[at].second.push_back(std::move(record));
    }
  }
  for (auto& [search, records] : all) {
    // A row that is there twice, as when an earlier merge's output is merged again, is kept once.
    const auto fields = [](const Record& r) { return std::tie(r.unit, r.units, r.part, r.sources, r.tallies); };
    std::ranges::sort(records, {}, fields);
    records.erase(std::ranges::unique(records, {}, fields).begin(), records.end());
    if (const auto share = shares_done_.find(search.key); share != shares_done_.end()) {
      search.status.share_done = share->second;
      if (share->second == 1) search.status.state = SearchStatus::finished;
    }
  }
  Journal merged(output, RunLock::Mode::create);
  merged.claim(journals_[0]->job(), {});
  merged.write(all);
}

MergeReport merge(std::span<const std::filesystem::path> paths, const OnResults& on_results,
                  const std::filesystem::path& output) {
  if (paths.empty()) throw InputError("there are no journals to merge");
  if (!output.empty() && exists(output) && !(is_regular_file(output) && is_empty(output))) {
    throw InputError(fmt::format("{} exists already; merge into a new file", output.string()));
  }
  std::deque<Journal> journals;
  std::vector<const Journal*> all;
  for (const std::filesystem::path& path : paths) {
    const auto same_file = [&](const Journal& other) { return exists(path) && equivalent(other.path(), path); };
    if (std::ranges::any_of(journals, same_file)) continue;
    all.push_back(&journals.emplace_back(path, RunLock::Mode::look));
    all.back()->require_no_mismatch();
  }

  Merger merger(all);
  const auto unless_missing = [&](const auto& on_result) {
    return [&](const auto& result) {
      if (on_result && merger.missing().empty()) on_result(result);
    };
  };
  replay(all[0]->job(), merger,
         {unless_missing(on_results.count), unless_missing(on_results.dominate), unless_missing(on_results.sweep)});
  if (!output.empty()) merger.write(output);
  return {merger.missing()};
}

}  // namespace queens
