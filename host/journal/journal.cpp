#include "host/journal/journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "host/model/assert.hpp"
#include "host/search/bytes.hpp"

namespace queens {
namespace {

constexpr std::int64_t application_id = 0x5175656e;  // "Quen"

// Counts live in blobs and text, since SQLite turns an INTEGER past 63 bits into a float.
constexpr const char* schema = R"(
CREATE TABLE job (command TEXT, description TEXT, checksum INTEGER, shard INTEGER, shards INTEGER,
  format_1_plans INTEGER);
CREATE TABLE recipes (question TEXT PRIMARY KEY, recipe TEXT, checksum INTEGER);
CREATE TABLE searches (id INTEGER PRIMARY KEY, key TEXT UNIQUE, label TEXT, units INTEGER, denominator TEXT,
  state TEXT, share_done REAL, seconds REAL, units_per_second REAL, seconds_left REAL);
CREATE TABLE results (id INTEGER PRIMARY KEY, search INTEGER, unit INTEGER, units INTEGER, part INTEGER,
  sources TEXT, tallies BLOB, checksum INTEGER);
CREATE INDEX results_in_order ON results (search, unit);
CREATE TABLE IF NOT EXISTS mismatches (device TEXT, message TEXT);
)";

std::int64_t stored(std::uint64_t value) { return static_cast<std::int64_t>(value); }

std::int64_t checksum_of(const std::string& name, const std::string& text) {
  return stored(checksum(text, checksum(name + '\n')));
}

std::int64_t checksum_of(const std::string& key, const Record& record) {
  const std::string head = fmt::format("{}\n{}\n{}\n{}\n{}\n", key, record.unit, record.units,
                                       record.part ? std::to_string(*record.part) : "", record.sources);
  return stored(checksum(record.tallies, checksum(head)));
}

}  // namespace

Journal::Journal(const std::filesystem::path& path, RunLock::Mode mode)
    : path_(path), lock_(path, mode), database_(path) {
  // A small cache, since pages are seldom read twice and a merge opens many journals.
  database_.execute("PRAGMA synchronous = FULL; PRAGMA cache_size = -512");
  const Transaction snapshot(database_, Transaction::Kind::read);
  check_file();
  if (blank_ && mode != RunLock::Mode::create) throw InputError(fmt::format("{} is empty, not a journal", name()));
  if (blank_) return;
  read_heading();
  read_searches();
  read_stored_history();
}

void Journal::check_file() {
  const auto pragma = [&](const char* sql) { return Statement(database_, sql).run().integer(0); };
  const std::int64_t bytes = pragma("PRAGMA page_count") * pragma("PRAGMA page_size");
  const std::int64_t size = stored(std::filesystem::file_size(path_));
  blank_ = size == 0;
  if (blank_) return;
  if (pragma("PRAGMA application_id") != application_id) throw InputError(fmt::format("{} is not a journal", name()));
  opened_.format = static_cast<int>(pragma("PRAGMA user_version"));
  if (opened_.format < 1) database_.fail_as_damaged("it has no format");
  if (opened_.format > journal_format) {
    throw InputError(
        fmt::format("the journal {} has format {}, and needs a newer version of queens", name(), opened_.format));
  }
  // SQLite reads zeros where the end of the last page is missing.
  if (size < bytes) database_.fail_as_damaged("it is cut short");
  if (Statement(database_, "PRAGMA quick_check(1)").run().text(0) != "ok") {
    database_.fail_as_damaged("its pages fail SQLite's check");
  }
}

void Journal::read_heading() {
  Statement job(database_, "SELECT command, description, checksum, shard, shards FROM job");
  if (job.step()) opened_.job = {job.text(0), job.text(1)};
  if (job.integer(2) != checksum_of(opened_.job.command, opened_.job.description)) {
    database_.fail_as_damaged("its job fails the checksum");
  }
  if (!job.is_null(4)) opened_.shard = {static_cast<int>(job.integer(3)), static_cast<int>(job.integer(4))};
  if (opened_.shard && !opened_.shard->is_valid()) database_.fail_as_damaged("no such shard");
  if (opened_.format == 1) return;
  opened_.format_1_plans = Statement(database_, "SELECT format_1_plans FROM job").run().integer(0) != 0;
  for (Statement row(database_, "SELECT question, recipe, checksum FROM recipes"); row.step();) {
    const std::string& recipe = opened_.recipes[row.text(0)] = row.text(1);
    if (row.integer(2) != checksum_of(row.text(0), recipe)) database_.fail_as_damaged("a recipe fails its checksum");
  }
}

void Journal::read_searches() {
  std::map<std::int64_t, std::size_t> places;
  Statement search(
      database_,
      "SELECT key, label, units, denominator, state, share_done, seconds, units_per_second, seconds_left, id "
      "FROM searches ORDER BY id");
  while (search.step()) {
    places[search.integer(9)] = opened_.searches.size();
    opened_.searches.push_back(
        {search.text(0),
         {search.text(1), static_cast<std::uint64_t>(search.integer(2)), search.text(3), search.text(4), search.real(5),
          search.real(6), search.real(7), search.is_null(8) ? std::nullopt : std::optional(search.real(8))}});
  }
  const std::optional<Shard>& shard = opened_.shard;
  const std::string origin = shard ? fmt::format("{}, shard {}/{}", name(), shard->index, shard->count) : name();
  Statement row(database_, "SELECT search, unit, units, part, sources, tallies, checksum FROM results NOT INDEXED");
  while (row.step()) {
    Record record{static_cast<std::uint64_t>(row.integer(1)),
                  static_cast<std::uint64_t>(row.integer(2)),
                  row.is_null(3) ? std::nullopt : std::optional<std::uint32_t>(row.integer(3)),
                  row.text(4),
                  row.text(5),
                  origin};
    const auto place = places.find(row.integer(0));
    if (place == places.end() || row.integer(6) != checksum_of(opened_.searches[place->second].key, record)) {
      database_.fail_as_damaged(fmt::format("the results from unit {} fail their checksum", record.unit));
    }
    opened_.searches[place->second].records.push_back(std::move(record));
  }
  for (StoredSearch& each : opened_.searches) {
    std::ranges::stable_sort(each.records, {}, [](const Record& record) { return std::tie(record.unit, record.part); });
  }
}

void Journal::read_stored_history() {
  if (Statement(database_, "SELECT count(*) FROM sqlite_master WHERE name = 'history'").run().integer(0) == 0) return;
  for (Statement row(database_, "SELECT name, entry, checksum FROM history"); row.step();) {
    const std::string& entry = opened_.history[row.text(0)] = row.text(1);
    if (row.integer(2) != checksum_of(row.text(0), entry)) database_.fail_as_damaged("its history fails the checksum");
  }
}

void Journal::write_history(const StoredHistory& history) {
  if (history.empty()) return;
  database_.execute("CREATE TABLE IF NOT EXISTS history (name TEXT PRIMARY KEY, entry TEXT, checksum INTEGER)");
  Statement put(database_, "INSERT OR REPLACE INTO history VALUES (?, ?, ?)");
  for (const auto& [name, entry] : history) put.run({name, entry, checksum_of(name, entry)});
}

void Journal::add_to_history(const std::string& entry) {
  Transaction transaction(database_, Transaction::Kind::write);
  write_history({{fresh_entry_name(), entry}});
  transaction.commit();
}

std::vector<Accusation> Journal::accusations() const {
  std::vector<Accusation> all;
  if (blank_) return all;
  for (Statement row(database_, "SELECT device, message FROM mismatches"); row.step();) {
    all.push_back({row.text(0), row.text(1)});
  }
  return all;
}

void Journal::require_no_mismatch() const {
  const std::vector<Accusation> all = accusations();
  if (all.empty()) return;
  throw Mismatch(fmt::format("the journal {} records a mismatch ({}); {}", name(), all[0].message, redo_advice()));
}

void Journal::add(const Contents& changes, double patience) {
  QUEENS_ASSERT(blank_ || opened_.format == journal_format);
  Transaction transaction(database_, Transaction::Kind::write, patience);
  if (blank_) create_tables();
  write(changes);
  transaction.commit();
  blank_ = false;
}

void Journal::replace(const Contents& contents) {
  Transaction transaction(database_, Transaction::Kind::write);
  database_.execute(
      "DROP TABLE IF EXISTS job; DROP TABLE IF EXISTS recipes; DROP TABLE IF EXISTS searches; "
      "DROP TABLE IF EXISTS results");
  create_tables();
  write(contents);
  transaction.commit();
  blank_ = false;
  opened_.format = journal_format;
}

void Journal::create_tables() {
  database_.execute(schema);
  database_.execute(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, journal_format).c_str());
}

void Journal::write(const Contents& changes) {
  const auto& [command, description] = changes.job;
  const std::optional<Shard>& shard = changes.shard;
  // A long description would otherwise be written again every two seconds.
  if (Statement(database_, "SELECT count(*) FROM job").run().integer(0) == 0) {
    Statement(database_, "INSERT INTO job VALUES (?, ?, ?, NULL, NULL, ?)")
        .run({command, description, checksum_of(command, description), stored(changes.format_1_plans)});
  }
  Statement(database_, "UPDATE job SET shard = ?1, shards = ?2 WHERE shard IS NOT ?1 OR shards IS NOT ?2")
      .run({shard ? Value(stored(shard->index)) : nullptr, shard ? Value(stored(shard->count)) : nullptr});
  write_history(changes.history);
  Statement put_recipe(database_, "INSERT INTO recipes VALUES (?, ?, ?)");
  for (const auto& [question, recipe] : changes.recipes)
    put_recipe.run({question, recipe, checksum_of(question, recipe)});

  Statement put_search(database_,
                       "INSERT OR REPLACE INTO searches "
                       "VALUES ((SELECT id FROM searches WHERE key = ?1), ?1, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement drop_parts(database_, "DELETE FROM results WHERE search = ? AND unit >= ? AND unit < ? AND part NOT NULL");
  Statement put_result(database_, "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)");
  for (const StoredSearch& search : changes.searches) {
    const SearchStatus& status = search.status;
    put_search.run({search.key, status.label, stored(status.units), status.denominator, status.state, status.share_done,
                    status.seconds, status.units_per_second,
                    status.seconds_left ? Value(*status.seconds_left) : nullptr});
    const std::int64_t id = Statement(database_, "SELECT last_insert_rowid()").run().integer(0);
    for (const Record& record : search.records) {
      if (!record.part) drop_parts.run({id, stored(record.unit), stored(record.unit + record.units)});
      put_result.run({id, stored(record.unit), stored(record.units),
                      record.part ? Value(stored(*record.part)) : nullptr, record.sources, Blob{record.tallies},
                      checksum_of(search.key, record)});
    }
  }
}

std::string Journal::accuse(const DeviceMismatch& mismatch) {
  try {
    Transaction transaction(database_, Transaction::Kind::write);
    // A row for each, so that clearing one suspect leaves the others accused.
    for (const std::string& device : devices_of(mismatch.sources)) {
      Statement(database_, "INSERT INTO mismatches VALUES (?, ?)").run({device, mismatch.what()});
    }
    transaction.commit();
    return fmt::format("{}; {}", mismatch.what(), redo_advice());
  } catch (const std::runtime_error& error) {
    return fmt::format("{}; do not trust the journal, which could not record this: {}", mismatch.what(), error.what());
  }
}

std::string Journal::redo_advice() const {
  std::set<std::string> suspects;
  for (const Accusation& accusation : accusations()) suspects.insert(accusation.device);
  return fmt::format("`queens audit {} --redo {}` discards the suspect work, and the run's own command then redoes it",
                     name(), fmt::join(suspects, " --redo "));
}

std::uint64_t Journal::discard(std::span<const std::string> devices) {
  Transaction transaction(database_, Transaction::Kind::write);
  std::set<std::string> known;
  for (const Accusation& accusation : accusations()) known.insert(accusation.device);
  const auto is_suspect = [&](const std::string& device) { return std::ranges::count(devices, device) > 0; };
  std::uint64_t units = 0;
  Statement drop(
      database_,
      "DELETE FROM results WHERE search = (SELECT id FROM searches WHERE key = ?) AND unit = ? AND sources = ?");
  for (const auto& [key, status, records] : opened_.searches) {
    std::uint64_t held = 0;
    std::uint64_t lost = 0;
    std::optional<std::uint64_t> last_lost;
    for (const Record& record : records) {
      const std::vector<std::string> authors = devices_of(record.sources);
      known.insert(authors.begin(), authors.end());
      held += record.units;
      if (std::ranges::none_of(authors, is_suspect)) continue;
      drop.run({key, stored(record.unit), record.sources});
      lost += record.units;
      if (std::exchange(last_lost, record.unit) != record.unit) units += record.units;
    }
    if (lost == 0) continue;
    Statement(database_,
              "UPDATE searches SET state = ?, share_done = share_done * ?, seconds_left = NULL WHERE key = ?")
        .run({SearchStatus::unfinished, 1 - static_cast<double>(lost) / static_cast<double>(held), key});
  }
  for (const std::string& device : devices) {
    if (!known.contains(device)) {
      throw InputError(
          fmt::format("the journal {} has no work by '{}'; `queens status` names its devices", name(), device));
    }
    Statement(database_, "DELETE FROM mismatches WHERE device = ?").run({device});
  }
  write_history({{fresh_entry_name(), to_entry(DiscardEntry{stamp_now(), {devices.begin(), devices.end()}, units})}});
  transaction.commit();
  return units;
}

}  // namespace queens
