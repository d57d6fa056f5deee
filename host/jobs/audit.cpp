#include <fmt/core.h>

#include <mutex>
#include <queue>
#include <ranges>

#include "host/jobs/merger.hpp"
#include "host/run/machine/hardware.hpp"
#include "host/run/progress.hpp"
#include "host/run/recompute.hpp"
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

}  // namespace

Auditor::Auditor(Journal& journal, std::optional<std::uint64_t> sample, const RunOptions& options)
    : journal_(journal), merger_(options, [this](Search& search, const Outline& outline, const StoredSearch* stored) {
        if (stored != nullptr) inspect(search, outline, stored->records);
      }) {
  merger_.add(journal);
  for (const StoredSearch& search : merger_.contents().searches) {
    for (const Record& record : search.records) report_.stored += record.units;
  }
  sample_ = std::min(sample.value_or(report_.stored), report_.stored);
}

void Auditor::inspect(Search& search, const Outline& outline, const Records& records) {
  // Selection sampling: every set of `sample_` results of the whole job is as likely as any other.
  std::vector<bool> chosen;
  std::uint64_t quota = 0;
  for (const Record& record : records) {
    for (std::uint64_t unit = 0; unit < record.units; ++unit) {
      chosen.push_back(random_() % (report_.stored - passed_over_++) < sample_ - report_.audited - quota);
      quota += chosen.back() ? 1 : 0;
    }
  }
  if (quota == 0) return;

  const Allocation allocation = Hardware(merger_.options(), {}).cpu_allocation();
  const std::size_t threads = std::min<std::size_t>(allocation.members.size(), quota);
  search.prepare(allocation.memory, static_cast<int>(allocation.members.size()));
  Claims claims(records, chosen);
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
    throw Stopped(fmt::format("{} after {} of {} units, all of which agreed; a smaller `sample` ends sooner",
                              reason.what(), report_.audited + done, sample_));
  } catch (const DeviceMismatch& mismatch) {
    throw Mismatch(journal_.accuse(mismatch));
  }
  report_.audited += quota;
}

AuditReport Auditor::report() const { return {report_.stored, report_.audited, report_.stored - passed_over_}; }

AuditReport audit(const std::filesystem::path& path, std::optional<std::uint64_t> sample, const RunOptions& options) {
  Journal journal(path, RunLock::Mode::look);
  // A shard's job poses searches that the unsplit one may not reach.
  RunOptions as_run = options;
  as_run.shard = journal.shard();
  Auditor auditor(journal, sample, as_run);
  auditor.merger().pose({});
  return auditor.report();
}

}  // namespace queens
