#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <queue>
#include <ranges>

#include "host/jobs/merger.hpp"
#include "host/run/machine/hardware.hpp"
#include "host/run/progress.hpp"
#include "host/run/recompute.hpp"
#include "host/search/callbacks.hpp"
#include "host/search/part_set.hpp"

namespace queens {
namespace {

struct Claim {
  Delivery result;
  const Record* record;
};

// Hands the chosen results to the threads in rising order, decoding one record at a time.
class Claims {
 public:
  Claims(const Records& records, const std::vector<bool>& chosen) : records_(records), chosen_(chosen) {}

  std::optional<Claim> next() {
    const std::scoped_lock lock(mutex_);
    while (ready_.empty() && next_record_ < records_.size()) {
      const Record& record = records_[next_record_++];
      for_each_result(record, [&](const Delivery& result) {
        if (chosen_[next_result_++]) ready_.push({result, &record});
      });
    }
    if (ready_.empty()) return std::nullopt;
    Claim claim = std::move(ready_.front());
    ready_.pop();
    return claim;
  }

 private:
  const Records& records_;
  const std::vector<bool>& chosen_;
  std::mutex mutex_;
  std::size_t next_record_ = 0;
  std::size_t next_result_ = 0;
  std::queue<Claim> ready_;
};

// Throws DeviceMismatch, unless it is abandoned first.
void verify(const Claim& claim, const Search& search, const Outline& outline,
            std::span<const std::unique_ptr<Worker>> team, std::atomic<bool>& abandoned) {
  const auto& [first, claimed] = claim.result;
  Spans rest{{first, claim.record->part ? part_after(first, search.parts(first.unit)) : Part{first.unit + 1, 0}}};
  Tally found{claimed.bound};
  while (!rest.empty() && !abandoned) {
    constexpr std::size_t parts_at_a_time = 1024;
    std::vector<Part> parts;
    expand(search, rest, parts_at_a_time, parts);
    std::vector<Deliveries> shares(std::min(team.size(), parts.size()));
    const auto work = [&](std::size_t member) {
      const auto border = [&](std::size_t before) { return parts.size() * before / shares.size(); };
      const auto share = std::span(parts).first(border(member + 1)).subspan(border(member));
      shares[member] = recompute(*team[member], share, claimed.bound, [&] { return abandoned.load(); }).deliveries;
    };
    if (shares.size() == 1) work(0);
    if (shares.size() > 1) run_threads(shares.size(), work, [] {}, abandoned);
    for (const auto& [part, tally] : std::views::join(shares)) fold(found, tally, outline.goal);
  }
  if (abandoned || agree(claimed, found, outline.goal)) return;
  throw DeviceMismatch(
      fmt::format("{}: the journal has {} for unit {}{}, but the audit finds {}", outline.label, describe(claimed),
                  first.unit, claim.record->part ? fmt::format(", part {}", first.index) : "", describe(found)),
      claim.record->sources);
}

// In order, and without overlaps.
std::vector<UnitRange> joined(std::vector<UnitRange> ranges) {
  std::ranges::sort(ranges, {}, &UnitRange::first);
  std::vector<UnitRange> apart;
  for (const UnitRange range : ranges) {
    if (range.last < range.first)
      throw InputError(fmt::format("the range {}..{} runs backwards", range.first, range.last));
    if (apart.empty() || range.first > apart.back().last) apart.push_back(range);
    apart.back().last = std::max(apart.back().last, range.last);
  }
  return apart;
}

}  // namespace

Auditor::Auditor(Journal& journal, AuditChoice choice, const RunOptions& options)
    : journal_(journal),
      choice_(std::move(choice)),
      merger_(options,
              [this](Search& search, const Outline& outline, const StoredSearch* stored) {
                if (stored != nullptr) inspect(search, outline, *stored);
              }),
      random_(report_.seed = choice_.seed.value_or(fresh_seed())) {
  merger_.add(journal);
  choice_.units = joined(std::move(choice_.units));
  count_candidates();
  sample_ = std::min(choice_.sample.value_or(candidates_), candidates_);
}

bool Auditor::may_draw(std::size_t search, std::uint64_t unit) const {
  if (choice_.search.value_or(search) != search) return false;
  const auto range = std::ranges::lower_bound(choice_.units, unit, {}, &UnitRange::last);
  return choice_.units.empty() || (range != choice_.units.end() && range->first <= unit);
}

void Auditor::count_candidates() {
  const std::vector<StoredSearch>& searches = merger_.contents().searches;
  if (choice_.search && *choice_.search >= searches.size()) {
    throw InputError(
        fmt::format("`search` must be below {}, the number of searches in {}", searches.size(), journal_.name()));
  }
  std::vector<bool> found(choice_.units.size());
  for (const StoredSearch& search : searches) {
    for (const Record& record : search.records) {
      report_.stored += record.units;
      for (std::uint64_t unit = record.unit; unit < record.unit + record.units; ++unit) {
        if (!may_draw(merger_.index_of(search), unit)) continue;
        ++candidates_;
        if (found.empty()) continue;
        found[std::ranges::lower_bound(choice_.units, unit, {}, &UnitRange::last) - choice_.units.begin()] = true;
      }
    }
  }
  if (const auto lack = std::find(found.begin(), found.end(), false); lack != found.end()) {
    const auto [first, last] = choice_.units[lack - found.begin()];
    throw InputError(fmt::format("the journal {} has no unit {}{}", journal_.name(), first,
                                 first == last ? "" : fmt::format("..{}", last)));
  }
}

// Selection sampling: every set of `sample_` candidates of the whole job is as likely as any other.
std::vector<bool> Auditor::draw(const StoredSearch& stored) {
  const std::size_t search = merger_.index_of(stored);
  std::vector<bool> chosen;
  std::uint64_t wanted = sample_ - report_.audited;
  for (const Record& record : stored.records) {
    for (std::uint64_t unit = record.unit; unit < record.unit + record.units; ++unit) {
      chosen.push_back(may_draw(search, unit) && random_() % (candidates_ - passed_over_++) < wanted);
      if (!chosen.back()) continue;
      --wanted;
      if (sample_ < report_.stored && report_.drawn.size() < AuditReport::most_listed)
        report_.drawn.push_back({search, unit});
    }
  }
  return chosen;
}

void Auditor::inspect(Search& search, const Outline& outline, const StoredSearch& stored) {
  const std::vector<bool> chosen = draw(stored);
  const auto quota = static_cast<std::uint64_t>(std::count(chosen.begin(), chosen.end(), true));
  if (quota == 0) return;

  const Allocation allocation = Hardware(merger_.options(), {}).cpu_allocation();
  const std::size_t threads = std::min<std::size_t>(allocation.members.size(), quota);
  search.prepare(allocation.memory, static_cast<int>(allocation.members.size()));
  Claims claims(stored.records, chosen);
  ProgressMeter meter(merger_.options(), "auditing " + outline.label, 0);
  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> abandoned = false;
  const auto work = [&](std::size_t) {
    // A few large units are shared out by their parts.
    std::vector<std::unique_ptr<Worker>> team(allocation.members.size() / threads);
    std::ranges::generate(team, [&] { return search.audit_worker(); });
    for (std::optional<Claim> claim; !abandoned && (claim = claims.next());) {
      verify(*claim, search, outline, team, abandoned);
      if (!abandoned) ++done;
    }
  };
  const Poll stop = merger_.poll();
  const auto poll = [&] {
    stop();
    meter.update(static_cast<double>(done) / static_cast<double>(quota), done);
    meter.report();
  };
  try {
    stop();
    run_threads(threads, work, poll, abandoned);
  } catch (const Stopped& reason) {
    report_.audited += done;
    throw Stopped(fmt::format("{} after {} of {} units, all of which agreed; a smaller `sample` ends sooner",
                              reason.what(), report_.audited, sample_));
  } catch (const DeviceMismatch& mismatch) {
    report_.audited += done;
    throw Mismatch(journal_.accuse(mismatch));
  }
  report_.audited += quota;
}

AuditReport Auditor::report() const {
  AuditReport report = report_;
  report.unused = candidates_ - passed_over_;
  report.seconds = clock_.seconds();
  return report;
}

AuditReport audit_chosen(const std::filesystem::path& path, const AuditChoice& choice, const RunOptions& options) {
  Journal journal(path, RunLock::Mode::look);
  // A shard's job poses searches that the unsplit one may not reach.
  RunOptions as_run = options;
  as_run.shard = journal.shard();
  Auditor auditor(journal, choice, as_run);
  const auto conclude = [&](const char* outcome) {
    AuditReport report = auditor.report();
    report.outcome = outcome;
    try {
      if (report.audited > 0 || report.outcome == AuditReport::mismatch) journal.add_to_history(to_entry(report));
    } catch (const std::runtime_error& error) {
      // A referee's copy may well be read-only.
      send_note(options, fmt::format("the audit is not recorded: {}", error.what()));
    }
    return report;
  };
  try {
    auditor.merger().pose({});
  } catch (const Stopped&) {
    conclude(AuditReport::stopped);
    throw;
  } catch (const Mismatch&) {
    conclude(AuditReport::mismatch);
    throw;
  }
  return conclude(AuditReport::agreed);
}

AuditReport audit(const std::filesystem::path& path, std::optional<std::uint64_t> sample, const RunOptions& options) {
  return audit_chosen(path, {sample}, options);
}

}  // namespace queens
