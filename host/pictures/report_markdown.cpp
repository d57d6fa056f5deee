#include "host/pictures/report_markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "host/pictures/headlines.hpp"
#include "host/pictures/history_text.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

// Whatever a journal holds may be anybody's text.
std::string inert(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$#!").contains(c)) escaped += '\\';
    escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

// By indenting, since text could close a fence.
std::string code_block(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += "    ";
    for (const char c : line) text += c == '\n' || c == '\r' ? std::string{c} + "    " : std::string{c};
    text += '\n';
  }
  return text;
}

std::string bullet(std::string_view text) { return "- " + inert(text) + '\n'; }

std::string answers_list(const Pass& pass) {
  std::string text;
  for (const CountResult& result : pass.counts) text += bullet(headline(result));
  for (const DominateResult& result : pass.placements) text += bullet(headline(result) + " (" + result.method + ")");
  return text;
}

std::string checks_list(const RefereeReport& report) {
  std::string text;
  for (const ReportCheck& check : report.checks)
    text += fmt::format("- {}: {}.\n", check.passed ? "Passed" : "**FAILED**", inert(check.detail));
  if (!report.agree) text += "- Not checked: there is one pass, so no second one confirms it.\n";
  for (std::size_t at = 0; at < report.passes.size(); ++at) {
    const History& history = report.passes[at].history;
    const auto line = [&](const std::string& what) { text += bullet(fmt::format("Pass {}, {}.", at + 1, what)); };
    Count spot_checks = 0;
    for (const auto& [device, use] : history.devices()) spot_checks += use.spot_checks;
    line(spot_checks > 0 ? counted(spot_checks, "spot check") + " of the GPUs' parts on the CPU"
                         : "no spot check is recorded");
    if (history.audits.empty()) line("no audit is recorded");
    for (const AuditReport& audit : history.audits) line(audit_line(audit));
    for (const DiscardEntry& discard : history.discards) line(discard_line(discard));
  }
  return text;
}

std::string subtotals_tables(const Pass& pass) {
  std::string text = "| Search | Of | Units | Time |\n|---|---|---|---|\n";
  for (const SearchAccount& search : pass.searches) {
    text += fmt::format("| {} | {} | {} | {} |\n", search.index, inert(search.status.label), search.status.units,
                        duration_name(search.status.seconds));
  }
  for (const SearchAccount& search : pass.searches) {
    if (search.layers.empty()) continue;
    text += fmt::format("\nSearch {} by layer. Its count is the sum of the weights, divided by {}.\n\n", search.index,
                        inert(search.status.denominator));
    text += "| Layer | Units | Weight |\n|---|---|---|\n";
    Count sum = 0;
    for (const auto& [layer, units, weight] : search.layers) {
      text += fmt::format("| {} | {} to {} | {} |\n", layer, units.first, units.last, weight);
      sum += weight;
    }
    text += fmt::format("| Sum | | {} |\n", sum);
  }
  return text;
}

std::string devices_table(const Pass& pass) {
  std::string text = "| Device | Model | Units it had a hand in | Spot checks |\n|---|---|---|---|\n";
  DeviceUses uses = pass.history.devices();
  for (const auto& [device, units] : pass.devices) {
    const auto& [model, spot_checks] = uses[device];
    text += fmt::format("| {} | {} | {} | {} |\n", inert(device), model.empty() ? "not recorded" : inert(model), units,
                        spot_checks);
  }
  return text;
}

std::string provenance_list(const Pass& pass) {
  std::string text = answers_list(pass);
  text += bullet(fmt::format("Time used: {}, summed over {}", duration_name(pass.seconds),
                             counted(pass.journals.size(), "journal")));
  text += bullet(fmt::format("Versions that its work names: {}", fmt::join(pass.versions, ", ")));
  const std::vector<RunEntry>& runs = pass.history.runs;
  if (runs.empty()) return text + bullet("No run is recorded, so the commits are unknown");
  std::set<std::string> builds;
  for (const RunEntry& run : runs) builds.insert(build_name(run));
  return text + bullet(fmt::format("{}, begun from {} to {}, by {}", counted(runs.size(), "run"), runs.front().time,
                                   runs.back().time, fmt::join(builds, ", ")));
}

}  // namespace

std::string report_markdown(const RefereeReport& report) {
  std::string text = fmt::format("# Report on `queens {}`\n\nWritten at {} by queens {}.\n\n## Answer\n\n",
                                 report.command, report.time, build_name(report));
  text += report.sound() ? answers_list(report.passes.front()) : "**None, since a check failed.**\n";
  if (report.agree)
    text += fmt::format("\nThe {} passes {}.\n", report.passes.size(), *report.agree ? "agree" : "**disagree**");
  text += "\n## Checks\n\n" + checks_list(report);
  for (std::size_t at = 0; at < report.passes.size(); ++at) {
    const Pass& pass = report.passes[at];
    text += fmt::format("\n## Pass {}\n\n{}\n{}\n{}", at + 1, provenance_list(pass), subtotals_tables(pass),
                        devices_table(pass));
    text += "\nIts job:\n\n" + code_block({pass.description});
    text += "\nTo recompute a unit by reference code, with any unit's number after `--unit`:\n\n" +
            code_block(repeat_commands(pass, at + 1));
  }
  return text + "\n`queens status JOURNAL --format csv` lists the subtotal of every unit.\n";
}

}  // namespace queens
