// The commands that pose a journal's job again: merge, audit and report.
#include <fmt/format.h>

#include <ranges>

#include "host/cli/b_file.hpp"
#include "host/cli/print_count.hpp"
#include "host/cli/print_dominate.hpp"
#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/report_markdown.hpp"
#include "queens/errors.hpp"
#include "queens/journal.hpp"
#include "queens/json.hpp"

namespace queens::cli {
namespace {

void run_merge(const Arguments& arguments) {
  const auto journals = arguments.paths("JOURNAL");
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

// `5,7..9`.
std::vector<UnitRange> parse_units(std::string_view text) {
  std::vector<UnitRange> ranges;
  for (const auto part : text | std::views::split(',')) {
    const std::string item(part.begin(), part.end());
    const std::size_t dots = item.find("..");
    const auto unit = [](const std::string& digits) {
      return static_cast<std::uint64_t>(parse_integer(digits, 0, INT64_MAX, "a unit in --unit"));
    };
    ranges.push_back({unit(item.substr(0, dots)), unit(dots == std::string::npos ? item : item.substr(dots + 2))});
  }
  if (ranges.empty()) throw InputError("--unit needs a list such as 5,7..9");
  return ranges;
}

AuditChoice read_audit_choice(const Arguments& arguments) {
  AuditChoice choice;
  if (arguments.has("--sample") && arguments.text("--sample") != "all") {
    choice.sample = arguments.integer("--sample", 1, INT64_MAX);
  }
  if (arguments.has("--seed")) choice.seed = arguments.integer("--seed", 0, INT64_MAX);
  if (arguments.has("--search")) choice.search = arguments.integer("--search", 0, INT32_MAX);
  if (arguments.has("--unit")) choice.units = parse_units(arguments.text("--unit"));
  return choice;
}

void run_audit(const Arguments& arguments) {
  const std::filesystem::path journal = arguments.text("JOURNAL");
  if (arguments.has("--redo")) {
    for (const char* const option :
         {"--sample", "--seed", "--search", "--unit", "--format", "--threads", "--memory", "--time-limit"}) {
      if (arguments.has(option)) throw InputError(fmt::format("--redo recomputes nothing, so it takes no {}", option));
    }
    fmt::print("Discarded {} units; the run's own command redoes them\n",
               discard_work(journal, arguments.all("--redo")));
    return;
  }
  const bool as_json = arguments.choice("--format", {"text", "json"}) == "json";
  const AuditReport report = audit_chosen(journal, read_audit_choice(arguments), read_resource_options(arguments));
  if (as_json) return fmt::print("{}\n", to_json(report));
  if (report.stored == 0) return fmt::print("The journal has no results to audit\n");
  fmt::print("Recomputed {} of {} units; all agree\n", report.audited, report.stored);
  if (report.unused > 0) fmt::print("{} units belong to searches that the answer does not use\n", report.unused);
}

void run_report(const Arguments& arguments) {
  const bool as_json = arguments.choice("--format", {"markdown", "text", "json"}) == "json";
  const RefereeReport report = referee_report(arguments.paths("JOURNAL"), read_resource_options(arguments));
  fmt::print("{}", as_json ? to_json(report) + '\n' : report_markdown(report));
  if (!report.sound()) throw Mismatch("a check failed, so the report gives no answer");
}

}  // namespace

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
       offset_option(),
       {"--quiet", "", "No notes"}},
      run_merge};
}

Command audit_command() {
  return {
      "audit", "Recompute a journal's units by reference code",
      "  $ queens count 12 --journal j\n  $ queens audit j --sample 5",
      join({{{"JOURNAL", "", "A journal that count, dominate or sweep kept", true},
             {"--sample", "M|all", "How many units to draw at random; the default is all"},
             {"--seed", "S", "The same seed draws the same units; the default is a fresh one"},
             {"--unit", "LIST", "Only these units, such as 5,7..9"},
             {"--search", "I", "Only this search, counting from 0 in the order of `queens status`"},
             {"--format", "text|json", "How to print the outcome"},
             {"--redo", "HOST:DEVICE", "Instead, discard this device's work, so that the run redoes it", false, true}},
            resource_options()}),
      run_audit};
}

Command report_command() {
  return {
      "report", "Write what a referee needs: the answer, its subtotals, who computed it, and the checks made",
      "  $ queens count 12 --journal a\n  $ queens count 12 --variant 1 --journal b\n  $ queens report a b > q12.md",
      join({{{"JOURNAL", "", "All the journals of one or more passes of a problem", true, true},
             {"--format", "markdown|json", "How to print the report"}},
            resource_options()}),
      run_report};
}

}  // namespace queens::cli
