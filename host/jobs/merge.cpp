#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>

#include "host/jobs/jobs.hpp"
#include "host/jobs/merger.hpp"
#include "host/journal/restore.hpp"
#include "host/run/machine/hardware.hpp"
#include "host/search/callbacks.hpp"

namespace queens {

void Merger::add(Journal& journal) {
  journal.require_no_mismatch();
  stored_.add(journal.take_contents(), journal.name(), poll());
}

void Merger::pose(const OnResults& on_results) {
  const auto unless_missing = [&](const auto& on_result) {
    return [&](const auto& result) {
      if (on_result && first_gap_.empty()) on_result(result);
    };
  };
  const Job& job = contents().job;
  if (job.command == "count") return pose_count(job, *this, unless_missing(on_results.count));
  if (job.command == "dominate") return pose_dominate(job, *this, unless_missing(on_results.dominate));
  if (job.command == "sweep") return pose_dominate(job, *this, unless_missing(on_results.sweep));
  throw InputError(fmt::format("this version of queens has no '{}' jobs", job.command));
}

// A question that nobody has begun is planned only to say what is missing.
Recipe Merger::recipe(const Question& question, const std::function<Recipe()>& plan) {
  std::optional<Recipe> stored = stored_.recipe(question, poll());
  return stored ? std::move(*stored) : plan();
}

Poll Merger::poll() {
  return [this] {
    if (const auto reason = stop_reason(options_, clock_.seconds())) throw Stopped(*reason);
  };
}

std::uint64_t Merger::memory() const { return Hardware(options_, {}).cpu_allocation().memory; }

Outcome Merger::run(Search& search, const SearchId& id, const SearchLimits& limits) {
  const Stopwatch clock;
  const Outline outline = outline_of(search, limits);
  const StoredSearch* const stored = stored_.find(id);
  Ledger ledger(search, outline, limits.boards);
  RunReport report = restore(ledger, search, outline, stored, poll());
  if (inspect_) inspect_(search, outline, stored);
  const Spans missing = ledger.missing();
  // A cell that a sweep gave up on is a bound in the merged table, as it would have been in the unsplit one.
  const bool given_up = !missing.empty() && stored != nullptr && stored->status.state == SearchStatus::out_of_time;
  if (missing.empty()) {
    ledger.check_bounds();
    shares_done_[id.key()] = 1;
  } else {
    const CostMap costs(search, outline.units, poll());
    shares_done_[id.key()] = 1 - costs.of(missing) / costs.total();
    if (!given_up && !options_.shard) note_missing(costs, outline, missing);
  }
  report.seconds = clock.seconds();
  return {ledger.total(), missing.empty(), report, given_up};
}

void Merger::note_missing(const CostMap& costs, const Outline& outline, const Spans& missing) {
  if (first_gap_.empty()) {
    first_gap_ = fmt::format("{:.3g}% of {} is missing, starting at unit {}", 100 * costs.of(missing) / costs.total(),
                             outline.label, missing[0].begin.unit);
  }
  PartSet gaps;
  for (const Span& span : missing) gaps.insert(span);
  for (const int count : stored_.shard_counts()) {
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
  Contents all = contents();
  for (auto& [key, status, records] : all.searches) {
    // A row that is there twice, as when an earlier merge's output is merged again, is kept once.
    const auto fields = [](const Record& r) { return std::tie(r.unit, r.units, r.part, r.sources, r.tallies); };
    std::ranges::sort(records, {}, fields);
    records.erase(std::ranges::unique(records, {}, fields).begin(), records.end());
    const double share = shares_done_.contains(key) ? shares_done_.at(key) : 0;
    const char* const state = share == 1                                  ? SearchStatus::finished
                              : status.state == SearchStatus::out_of_time ? SearchStatus::out_of_time
                                                                          : SearchStatus::unfinished;
    status = {status.label, status.units, status.denominator, state, share, status.seconds};
  }
  Journal(output, RunLock::Mode::create).add(all);
}

std::vector<std::filesystem::path> distinct_files(std::span<const std::filesystem::path> paths) {
  std::vector<std::filesystem::path> distinct;
  std::set<std::pair<dev_t, ino_t>> files;
  for (const std::filesystem::path& path : paths) {
    struct stat file{};
    if (stat(path.c_str(), &file) != 0 || files.emplace(file.st_dev, file.st_ino).second) distinct.push_back(path);
  }
  return distinct;
}

MergeReport merge(std::span<const std::filesystem::path> paths, const OnResults& on_results,
                  const std::filesystem::path& output, const RunOptions& options) {
  if (paths.empty()) throw InputError("there are no journals to merge");
  if (!output.empty() && exists(output) && !(is_regular_file(output) && is_empty(output))) {
    throw InputError(fmt::format("{} exists already; merge into a new file", output.string()));
  }
  Merger merger({.time_limit = options.time_limit, .cancelled = options.cancelled});
  for (const std::filesystem::path& path : distinct_files(paths)) {
    Journal journal(path, RunLock::Mode::look);
    merger.add(journal);
  }
  merger.pose(on_results);
  if (!output.empty()) merger.write(output);
  return {merger.missing()};
}

}  // namespace queens
