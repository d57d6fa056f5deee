// The command status, for one journal or for many.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/cli/command.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/headlines.hpp"
#include "host/pictures/history_text.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

std::string csv_text(std::string_view text) {
  std::string quoted = "\"";
  // A spreadsheet would run a cell that begins like a formula, and a host's name is anybody's text.
  if (text.find_first_of("=+-@") == 0) quoted += '\'';
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void print_subtotals(const std::vector<std::filesystem::path>& journals) {
  for (const std::filesystem::path& journal : journals) journal_status(journal);  // so that a bad file gets no header
  fmt::print("search,unit,part,bound,score,weight,stabilised,denominator,sources\n");
  const auto cell = [](const auto& value) { return value ? std::to_string(*value) : ""; };
  const auto print = [&](const Subtotal& row) {
    fmt::print("{},{},{},{},{},{},{},{},{}\n", csv_text(row.search.label), row.unit, cell(row.part), row.bound,
               cell(row.score), row.weight, row.stabilised, row.search.denominator, csv_text(row.sources));
  };
  for (const std::filesystem::path& journal : journals) for_each_subtotal(journal, print);
}

// Rounded down, so that only what is finished shows 100%.
double percent(double share) { return std::floor(1000 * share) / 10; }

void print_as_text(const JournalStatus& journal) {
  const std::string shard =
      journal.shard ? fmt::format(", shard {}/{}", journal.shard->index, journal.shard->count) : "";
  fmt::print("{}{}, {}\n", journal.command, shard, journal.running ? "running" : "not running");
  for (const SearchStatus& search : journal.searches) {
    fmt::print("{}: {}, {:.1f}% done in {}", search.label, search.state, percent(search.share_done),
               duration_name(search.seconds));
    if (search.state != SearchStatus::finished && search.seconds_left) {
      fmt::print(", {}, {} left", rate_name(search.units_per_second), duration_name(*search.seconds_left));
    }
    fmt::print("\n");
  }
  DeviceUses uses = journal.history.devices();
  for (const auto& [device, units] : journal.devices) {
    const std::uint64_t checks = uses[device].spot_checks;
    fmt::print("device {}: {} units{}\n", device, units, checks > 0 ? ", " + counted(checks, "spot check") : "");
  }
  for (const AuditReport& audit : journal.history.audits) fmt::print("{}\n", audit_line(audit));
  for (const DiscardEntry& discard : journal.history.discards) fmt::print("{}\n", discard_line(discard));
  for (const std::string& mismatch : journal.mismatches) fmt::print("mismatch: {}\n", mismatch);
}

// As `sbatch --array` takes them: 3,7-9.
void print_shards(std::string_view state, const std::vector<int>& indices) {
  std::string list;
  for (auto first = indices.begin(); first != indices.end();) {
    auto last = first;
    while (last + 1 != indices.end() && last[1] == *last + 1) ++last;
    list += fmt::format("{}{}{}", list.empty() ? "" : ",", *first, last == first ? "" : fmt::format("-{}", *last));
    first = last + 1;
  }
  if (!list.empty()) fmt::print("{} {}: {}\n", indices.size(), state, list);
}

void print_as_text(const JobStatus& job) {
  fmt::print(
      "{}{}, {}: {:.1f}% done in {}{}\n", job.command, job.label.empty() ? "" : ' ' + job.label,
      counted(job.shards, "shard"), percent(job.share_done), duration_name(job.seconds),
      job.seconds_left ? fmt::format("; the slowest that runs has {} left", duration_name(*job.seconds_left)) : "");
  print_shards("finished", job.finished);
  print_shards("running", job.running);
  print_shards("stopped", job.stopped);
  print_shards("missing", job.missing);
  print_shards("lagging", job.lagging);
  std::uint64_t checks = 0;
  for (const auto& [device, use] : job.history.devices()) checks += use.spot_checks;
  std::uint64_t audited = 0;
  for (const AuditReport& audit : job.history.audits) audited += audit.audited;
  if (checks + audited > 0) fmt::print("{}, {} audited\n", counted(checks, "spot check"), counted(audited, "unit"));
  for (const std::string& mismatch : job.mismatches) fmt::print("mismatch: {}\n", mismatch);
}

void run_status(const Arguments& arguments) {
  const std::string format = arguments.choice("--format", {"text", "json", "csv"});
  const auto journals = arguments.paths("JOURNAL");
  const auto print = [&](const auto& status) {
    if (format == "json") return fmt::print("{}\n", to_json(status));
    print_as_text(status);
  };
  if (format == "csv") return print_subtotals(journals);
  if (journals.size() == 1) return print(journal_status(journals[0]));
  const auto [jobs, unreadable] = survey(journals);
  for (const JobStatus& job : jobs) print(job);
  flush_results();
  for (const std::string& why : unreadable) note(why);
  if (!unreadable.empty())
    throw InputError(fmt::format("the summary leaves out {}", counted(unreadable.size(), "file")));
}

}  // namespace

Command status_command() {
  return {"status",
          "Show how far a run or a job array has come, also while it runs",
          "  $ queens status q26.journal\n  count, running\n"
          "  26x26: unfinished, 41.2% done in 6 h 10 min, 1.52 units/s, 8 h 48 min left",
          {{"JOURNAL", "", "A journal, or several to sum up, such as all those of a job array", true, true},
           {"--format", "text|json|csv", "csv lists every subtotal"}},
          run_status};
}

}  // namespace queens::cli
