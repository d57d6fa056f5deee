// The JSON of journals: their history as it is stored, their status, and reports on them.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "config.hpp"
#include "host/model/history.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"

namespace queens {

// Journals store these keys, so they may be added to but not renamed.
// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their arguments
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceUse, model, spot_checks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredUnit, search, unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunEntry, time, version, commit, seconds, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(AuditReport, time, version, commit, seconds, stored, audited, unused,
                                                outcome, seed, drawn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DiscardEntry, time, version, commit, seconds, devices, units)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using Json = nlohmann::ordered_json;

// Paths and the names of hosts need not be UTF-8.
std::string one_line(const auto& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string entry_of_kind(const char* kind, nlohmann::json entry) {
  entry["kind"] = kind;
  return one_line(entry);
}

Json or_null(const auto& value) { return value ? Json(*value) : Json(); }

void add_history(const History& history, Json& line) {
  line["runs"] = nlohmann::json(history.runs);
  line["audits"] = nlohmann::json(history.audits);
  line["discards"] = nlohmann::json(history.discards);
  line["spot_checks"] = Json::object();
  for (const auto& [device, use] : history.devices()) {
    if (use.spot_checks > 0) line["spot_checks"][device] = use.spot_checks;
  }
}

Json search_json(const SearchAccount& search) {
  const SearchStatus& status = search.status;
  Json line{{"search", search.index},    {"label", status.label},
            {"units", status.units},     {"denominator", status.denominator},
            {"seconds", status.seconds}, {"layers", Json::array()}};
  for (const auto& [layer, units, weight] : search.layers) {
    line["layers"].push_back(
        {{"layer", layer}, {"first_unit", units.first}, {"last_unit", units.last}, {"weight", to_string(weight)}});
  }
  return line;
}

Json answers_json(const Pass& pass) {
  Json answers = Json::array();
  for (const CountResult& result : pass.counts) answers.push_back(Json::parse(to_json(result)));
  for (const DominateResult& result : pass.placements) answers.push_back(Json::parse(to_json(result)));
  return answers;
}

Json pass_json(const Pass& pass, std::size_t number) {
  Json line{{"journals", Json::array()}, {"job", Json::parse(pass.description)}};
  for (const std::filesystem::path& path : pass.journals) line["journals"].push_back(path.string());
  line["answers"] = answers_json(pass);
  line["seconds"] = pass.seconds;
  line["searches"] = Json::array();
  for (const SearchAccount& search : pass.searches) line["searches"].push_back(search_json(search));
  line["devices"] = pass.devices;
  line["versions"] = pass.versions;
  add_history(pass.history, line);
  line["repeat"] = repeat_commands(pass, number);
  return line;
}

}  // namespace

std::string to_entry(const RunEntry& run) { return entry_of_kind("run", run); }
std::string to_entry(const AuditReport& audit) { return entry_of_kind("audit", audit); }
std::string to_entry(const DiscardEntry& discard) { return entry_of_kind("discard", discard); }

History read_history(const StoredHistory& stored) {
  History history;
  try {
    for (const auto& [name, text] : stored) {
      const auto entry = nlohmann::json::parse(text);
      const auto kind = entry.at("kind").get<std::string>();
      if (kind == "run") history.runs.push_back(entry.get<RunEntry>());
      if (kind == "audit") history.audits.push_back(entry.get<AuditReport>());
      if (kind == "discard") history.discards.push_back(entry.get<DiscardEntry>());
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("a journal's history cannot be read: {}", error.what()));
  }
  std::ranges::stable_sort(history.runs, {}, &Stamp::time);
  std::ranges::stable_sort(history.audits, {}, &Stamp::time);
  std::ranges::stable_sort(history.discards, {}, &Stamp::time);
  return history;
}

std::string to_json(const AuditReport& audit) { return one_line(nlohmann::json(audit)); }

std::string to_json(const JournalStatus& journal) {
  Json line{{"command", journal.command}, {"job", Json::parse(journal.description)}, {"running", journal.running}};
  if (journal.shard) line["shard"] = fmt::format("{}/{}", journal.shard->index, journal.shard->count);
  line["searches"] = Json::array();
  for (const SearchStatus& search : journal.searches) {
    line["searches"].push_back({{"label", search.label},
                                {"state", search.state},
                                {"units", search.units},
                                {"share_done", search.share_done},
                                {"seconds", search.seconds},
                                {"units_per_second", search.units_per_second},
                                {"seconds_left", or_null(search.seconds_left)}});
  }
  line["devices"] = journal.devices;
  line["mismatches"] = journal.mismatches;
  add_history(journal.history, line);
  line["version"] = config::version;
  return one_line(line);
}

std::string to_json(const JobStatus& job) {
  Json line{{"command", job.command}, {"job", Json::parse(job.description)}, {"shards", job.shards}};
  line["share_done"] = job.share_done;
  line["seconds"] = job.seconds;
  line["seconds_left"] = or_null(job.seconds_left);
  line["finished"] = job.finished;
  line["running"] = job.running;
  line["stopped"] = job.stopped;
  line["missing"] = job.missing;
  line["lagging"] = job.lagging;
  line["mismatches"] = job.mismatches;
  add_history(job.history, line);
  line["version"] = config::version;
  return one_line(line);
}

std::string to_json(const RefereeReport& report) {
  Json line{{"command", report.command}, {"sound", report.sound()}, {"agree", or_null(report.agree)}};
  line["answers"] = report.sound() ? answers_json(report.passes.front()) : Json();
  line["checks"] = Json::array();
  for (const auto& [name, detail, passed] : report.checks)
    line["checks"].push_back({{"name", name}, {"passed", passed}, {"detail", detail}});
  for (std::size_t at = 0; at < report.passes.size(); ++at)
    line["passes"].push_back(pass_json(report.passes[at], at + 1));
  line["time"] = report.time;
  line["version"] = report.version;
  line["commit"] = report.commit;
  return one_line(line);
}

}  // namespace queens
