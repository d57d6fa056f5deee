// The commands that read journals: status, merge and audit.
#include <fmt/core.h>

#include <cmath>

#include "host/cli/print_count.hpp"
#include "host/cli/print_dominate.hpp"
#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/headlines.hpp"
#include "queens/errors.hpp"
#include "queens/journal.hpp"
#include "queens/json.hpp"

namespace queens::cli {
namespace {

std::string csv_text(std::string_view text) {
  std::string quoted = "\"";
  // A spreadsheet would run a cell that begins like a formula, and a host's name is anybody's text.
  if (text.find_first_of("=+-@") == 0) quoted += '\'';
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void print_subtotals(const std::filesystem::path& journal) {
  journal_status(journal);  // so that a bad file gets no header
  fmt::print("search,unit,part,bound,score,weight,stabilised,denominator,sources\n");
  const auto cell = [](const auto& value) { return value ? std::to_string(*value) : ""; };
  for_each_subtotal(journal, [&](const Subtotal& row) {
    fmt::print("{},{},{},{},{},{},{},{},{}\n", csv_text(row.search.label), row.unit, cell(row.part), row.bound,
               cell(row.score), row.weight, row.stabilised, row.search.denominator, csv_text(row.sources));
  });
}

void print_as_text(const JournalStatus& journal) {
  const std::string shard =
      journal.shard ? fmt::format(", shard {}/{}", journal.shard->index, journal.shard->count) : "";
  fmt::print("{}{}, {}\n", journal.command, shard, journal.running ? "running" : "not running");
  for (const SearchStatus& search : journal.searches) {
    // Rounded down, so that only a finished search shows 100%.
    fmt::print("{}: {}, {:.1f}% done in {}", search.label, search.state, std::floor(1000 * search.share_done) / 10,
               duration_name(search.seconds));
    if (search.state != SearchStatus::finished && search.seconds_left) {
      fmt::print(", {}, {} left", rate_name(search.units_per_second), duration_name(*search.seconds_left));
    }
    fmt::print("\n");
  }
  for (const auto& [device, units] : journal.devices) fmt::print("device {}: {} units\n", device, units);
  for (const std::string& mismatch : journal.mismatches) fmt::print("mismatch: {}\n", mismatch);
}

void run_status(const Arguments& arguments) {
  const std::string format = arguments.choice("--format", {"text", "json", "csv"});
  const std::filesystem::path journal = arguments.text("JOURNAL");
  if (format == "csv") print_subtotals(journal);
  if (format == "json") fmt::print("{}\n", to_json(journal_status(journal)));
  if (format == "text") print_as_text(journal_status(journal));
}

void run_merge(const Arguments& arguments) {
  const std::vector<std::filesystem::path> journals(arguments.all("JOURNAL").begin(), arguments.all("JOURNAL").end());
  const std::filesystem::path output = arguments.has("--output") ? arguments.text("--output") : "";
  if (arguments.has("--output") && output.empty()) throw InputError("--output needs the name of a file");

  // Each printer takes its own formats, so only the one that the job calls for is made.
  std::function<void(const CountResult&)> counts;
  std::optional<DominatePrinter> placements;
  const auto print_count = [&](const CountResult& result) {
    if (!counts) counts = count_printer(arguments);
    counts(result);
  };
  const auto print_placements = [&](bool is_sweep) {
    return [&, is_sweep](const DominateResult& result) {
      if (!placements) placements.emplace(arguments, is_sweep);
      placements->print(result);
    };
  };
  const MergeReport report = merge(journals, {print_count, print_placements(false), print_placements(true)}, output);
  if (report.missing.empty()) {
    if (placements) placements->finish();
    return;
  }
  if (output.empty()) throw std::runtime_error("no total: " + report.missing);
  if (arguments.has("--quiet")) return;
  note(fmt::format("wrote {}, but there is no total yet: {}", output.string(), report.missing));
}

void run_audit(const Arguments& arguments) {
  const std::filesystem::path journal = arguments.text("JOURNAL");
  if (arguments.has("--redo")) {
    for (const char* const option : {"--sample", "--threads", "--memory", "--time-limit"}) {
      if (arguments.has(option)) throw InputError(fmt::format("--redo recomputes nothing, so it takes no {}", option));
    }
    fmt::print("Discarded {} units; the run's own command redoes them\n",
               discard_work(journal, arguments.all("--redo")));
    return;
  }
  std::optional<std::uint64_t> sample;
  if (arguments.has("--sample") && arguments.text("--sample") != "all") {
    sample = arguments.integer("--sample", 1, INT64_MAX);
  }
  const AuditReport report = audit(journal, sample, read_resource_options(arguments));
  if (report.stored == 0) return fmt::print("The journal has no results to audit\n");
  fmt::print("Recomputed {} of {} units; all agree\n", report.audited, report.stored);
  if (report.unused > 0) fmt::print("{} units belong to searches that the answer does not use\n", report.unused);
}

const Option journal_option{"JOURNAL", "", "A journal that count, dominate or sweep kept", true};

}  // namespace

Command status_command() {
  return {"status",
          "Show how far a journal's run has come, also while it runs",
          "  $ queens status q26.journal\n  count, running\n  26x26: unfinished, 41.2% done in 6 h 10 min, 1.52 "
          "units/s, 8 h "
          "48 min left",
          {journal_option, {"--format", "text|json|csv", "csv lists every subtotal"}},
          run_status};
}

Command merge_command() {
  return {
      "merge",
      "Add up the journals of shards, and print what the unsplit run would have",
      "  $ queens count 12 --shard 0/2 --journal a\n  $ queens count 12 --shard 1/2 --journal b\n  $ queens merge a b\n"
      "  12x12: 14200 solutions (split, cpu)",
      {{"JOURNAL", "", "Journals of the same job; they may overlap", true, true},
       {"--output", "JOURNAL", "Also write them as one new journal, which resumes under any sharding"},
       {"--format", "FORMAT", "Any that the job's own command takes"},
       {"--value", "QUANTITY", "The quantity in a b-file"},
       {"--quiet", "", "No notes"}},
      run_merge};
}

Command audit_command() {
  return {
      "audit", "Recompute a journal's units by reference code",
      "  $ queens count 12 --journal j\n  $ queens audit j --sample 5",
      join({{journal_option,
             {"--sample", "M|all", "How many units to draw at random; the default is all"},
             {"--redo", "HOST:DEVICE", "Instead, discard this device's work, so that the run redoes it", false, true}},
            resource_options()}),
      run_audit};
}

}  // namespace queens::cli
