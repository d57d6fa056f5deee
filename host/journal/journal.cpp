#include "host/journal/journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "host/search/bytes.hpp"

namespace queens {
namespace {

constexpr std::int64_t application_id = 0x5175656e;  // "Quen"
constexpr std::int64_t format_version = 1;

// Counts live in blobs and text, since SQLite turns an INTEGER past 63 bits into a float.
constexpr const char* schema = R"(
CREATE TABLE job (command TEXT, description TEXT, checksum INTEGER, shard INTEGER, shards INTEGER);
CREATE TABLE searches (id INTEGER PRIMARY KEY, key TEXT UNIQUE, label TEXT, units INTEGER, denominator TEXT,
  state TEXT, share_done REAL, seconds REAL, units_per_second REAL, seconds_left REAL);
CREATE TABLE results (id INTEGER PRIMARY KEY, search INTEGER, unit INTEGER, units INTEGER, part INTEGER,
  sources TEXT, tallies BLOB, checksum INTEGER);
CREATE INDEX results_in_order ON results (search, unit);
CREATE TABLE mismatches (device TEXT, message TEXT);
)";

std::int64_t stored(std::uint64_t value) { return static_cast<std::int64_t>(value); }

std::int64_t checksum_of(const Job& job) { return stored(checksum(job.command + '\n' + job.description)); }

std::int64_t checksum_of(const std::string& key, const Record& record) {
  const std::string head = fmt::format("{}\n{}\n{}\n{}\n{}\n", key, record.unit, record.units,
                                       record.part ? std::to_string(*record.part) : "", record.sources);
  return stored(checksum(record.tallies, checksum(head)));
}

}  // namespace

std::string SearchKeys::next(const Outline& outline) {
  constexpr std::array kinds{"all", "best", "first"};
  const Goal& goal = outline.goal;
  // The starting bound of a search for the best is only a hint. Each result records the bound that it really had.
  const std::string within = goal.kind == Goal::Kind::best ? "" : fmt::format(" within {}", goal.bound);
  const std::string key = fmt::format("{}; {} units; {}{}; {} boards", outline.fingerprint, outline.units,
                                      kinds.at(static_cast<int>(goal.kind)), within, goal.boards);
  const int times = ++times_posed_[key];
  return times == 1 ? key : fmt::format("{}; pass {}", key, times);
}

Journal::Journal(const std::filesystem::path& path, RunLock::Mode mode)
    : path_(path), lock_(path, mode), database_(path) {
  // A small cache, since pages are seldom read twice and a merge opens many journals.
  database_.execute("PRAGMA synchronous = FULL; PRAGMA cache_size = -512");
  const Transaction snapshot(database_, Transaction::Kind::read);
  check_file();
  if (blank_ && mode != RunLock::Mode::create) throw InputError(fmt::format("{} is empty, not a journal", name()));
  if (blank_) return;
  read_job();
  read_results(nullptr, [](std::int64_t, Record&) {});
}

void Journal::check_file() {
  const auto pragma = [&](const char* sql) { return Statement(database_, sql).run().integer(0); };
  const std::int64_t bytes = pragma("PRAGMA page_count") * pragma("PRAGMA page_size");
  const std::int64_t size = stored(std::filesystem::file_size(path_));
  blank_ = size == 0;
  if (blank_) return;
  if (pragma("PRAGMA application_id") != application_id) throw InputError(fmt::format("{} is not a journal", name()));
  if (const std::int64_t version = pragma("PRAGMA user_version"); version > format_version) {
    throw InputError(fmt::format("the journal {} has format {}, and needs a newer version of queens", name(), version));
  }
  // SQLite reads zeros where the end of the last page is missing.
  if (size < bytes) database_.fail_as_damaged("it is cut short");
  if (Statement(database_, "PRAGMA quick_check(1)").run().text(0) != "ok") {
    database_.fail_as_damaged("its pages fail SQLite's check");
  }
}

void Journal::read_job() {
  Statement job(database_, "SELECT command, description, checksum, shard, shards FROM job");
  if (job.step()) job_ = {job.text(0), job.text(1)};
  if (job.integer(2) != checksum_of(job_)) database_.fail_as_damaged("its job fails the checksum");
  if (!job.is_null(4)) shard_ = {static_cast<int>(job.integer(3)), static_cast<int>(job.integer(4))};
  if (shard_ && !shard_->is_valid()) database_.fail_as_damaged("no such shard");

  Statement row(database_,
                "SELECT key, label, units, denominator, state, share_done, seconds, units_per_second, seconds_left "
                "FROM searches ORDER BY id");
  while (row.step()) {
    searches_.push_back(
        {row.text(0),
         {row.text(1), static_cast<std::uint64_t>(row.integer(2)), row.text(3), row.text(4), row.real(5), row.real(6),
          row.real(7), row.is_null(8) ? std::nullopt : std::optional(row.real(8))}});
  }
}

void Journal::read_results(const std::string* key, const std::function<void(std::int64_t, Record&)>& visit) const {
  const std::string sql = fmt::format(
      "SELECT results.id, key, unit, results.units, part, sources, tallies, checksum "
      "FROM results LEFT JOIN searches ON searches.id = search {}",
      key != nullptr ? "WHERE key = ? ORDER BY unit, part" : "");
  Statement row = key != nullptr ? Statement(database_, sql.c_str(), {*key}) : Statement(database_, sql.c_str());
  while (row.step()) {
    Record record{static_cast<std::uint64_t>(row.integer(2)), static_cast<std::uint64_t>(row.integer(3)),
                  row.is_null(4) ? std::nullopt : std::optional<std::uint32_t>(row.integer(4)), row.text(5),
                  row.text(6)};
    if (row.integer(7) != checksum_of(row.text(1), record)) {
      database_.fail_as_damaged(fmt::format("the results from unit {} fail their checksum", record.unit));
    }
    visit(row.integer(0), record);
  }
}

const StoredSearch* Journal::find(const std::string& key) const {
  const auto found = std::ranges::find(searches_, key, &StoredSearch::key);
  return found == searches_.end() ? nullptr : &*found;
}

Records Journal::records(const std::string& key) const {
  Records all;
  if (find(key) != nullptr) read_results(&key, [&](std::int64_t, Record& record) { all.push_back(std::move(record)); });
  return all;
}

std::vector<Accusation> Journal::accusations() const {
  std::vector<Accusation> all;
  if (blank_) return all;
  for (Statement row(database_, "SELECT device, message FROM mismatches"); row.step();) {
    all.push_back({row.text(0), row.text(1)});
  }
  return all;
}

void Journal::require_job(const Job& job) const {
  if (blank_ || job == job_) return;
  throw InputError(fmt::format("the journal {} is of another problem: {} {}", name(), job_.command, job_.description));
}

void Journal::require_first_search(const std::string& key) const {
  if (searches_.empty() || find(key) != nullptr) return;
  throw InputError(
      fmt::format("the journal {} divides the work otherwise ({}); use the version of queens that wrote it", name(),
                  searches_[0].key));
}

void Journal::require_no_mismatch() const {
  const std::vector<Accusation> all = accusations();
  if (all.empty()) return;
  throw Mismatch(fmt::format("the journal {} records a mismatch ({}); {}", name(), all[0].message, redo_advice()));
}

void Journal::claim(const Job& job, const std::optional<Shard>& shard) {
  require_job(job);
  job_ = job;
  shard_ = shard;
  claim_unwritten_ = true;
}

void Journal::write_heading() {
  if (blank_) {
    database_.execute(schema);
    database_.execute(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, format_version).c_str());
  }
  if (claim_unwritten_) {
    database_.execute("DELETE FROM job");
    Statement(database_, "INSERT INTO job VALUES (?, ?, ?, ?, ?)")
        .run({job_.command, job_.description, checksum_of(job_), shard_ ? Value(stored(shard_->index)) : nullptr,
              shard_ ? Value(stored(shard_->count)) : nullptr});
  }
}

void Journal::write(const Changes& changes, double patience) {
  Transaction transaction(database_, Transaction::Kind::write, patience);
  write_heading();
  Statement put_search(database_,
                       "INSERT OR REPLACE INTO searches "
                       "VALUES ((SELECT id FROM searches WHERE key = ?1), ?1, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement drop_parts(database_, "DELETE FROM results WHERE search = ? AND unit >= ? AND unit < ? AND part NOT NULL");
  Statement put_result(database_, "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [search, records] : changes) {
    const SearchStatus& status = search.status;
    put_search.run({search.key, status.label, stored(status.units), status.denominator, status.state, status.share_done,
                    status.seconds, status.units_per_second,
                    status.seconds_left ? Value(*status.seconds_left) : nullptr});
    const std::int64_t id = Statement(database_, "SELECT last_insert_rowid()").run().integer(0);
    for (const Record& record : records) {
      if (!record.part) drop_parts.run({id, stored(record.unit), stored(record.unit + record.units)});
      put_result.run({id, stored(record.unit), stored(record.units),
                      record.part ? Value(stored(*record.part)) : nullptr, record.sources, Blob{record.tallies},
                      checksum_of(search.key, record)});
    }
  }
  transaction.commit();
  blank_ = claim_unwritten_ = false;
}

std::string Journal::accuse(const DeviceMismatch& mismatch) {
  try {
    write({});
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
  for (const auto& [key, status] : searches_) {
    std::vector<std::int64_t> doomed;
    std::uint64_t held = 0;
    std::uint64_t lost = 0;
    std::optional<std::uint64_t> last_lost;
    read_results(&key, [&](std::int64_t id, const Record& record) {
      const std::vector<std::string> authors = devices_of(record.sources);
      known.insert(authors.begin(), authors.end());
      held += record.units;
      if (std::ranges::none_of(authors, is_suspect)) return;
      doomed.push_back(id);
      lost += record.units;
      if (std::exchange(last_lost, record.unit) != record.unit) units += record.units;
    });
    if (doomed.empty()) continue;
    Statement drop(database_, "DELETE FROM results WHERE id = ?");
    for (const std::int64_t id : doomed) drop.run({id});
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
  transaction.commit();
  return units;
}

}  // namespace queens
