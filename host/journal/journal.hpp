// A journal file: one job's finished work. docs/long-runs.md describes the format.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "host/journal/database.hpp"
#include "host/journal/run_lock.hpp"
#include "host/run/runner.hpp"
#include "host/search/record.hpp"
#include "queens/journal.hpp"

namespace queens {

struct StoredSearch {
  std::string key;
  SearchStatus status;
};

struct Accusation {
  std::string device;
  std::string message;
};

// What one transaction adds.
using Changes = std::vector<std::pair<StoredSearch, Records>>;

// Names each search of a job. A search that is posed twice gets two names, since its bounds may differ.
class SearchKeys {
 public:
  std::string next(const Outline& outline);

 private:
  std::map<std::string, int> times_posed_;
};

class Journal {
 public:
  // Checks the whole file before anything can be written to it. Only with Mode::create may it be empty.
  Journal(const std::filesystem::path& path, RunLock::Mode mode);

  const std::filesystem::path& path() const { return path_; }
  std::string name() const { return path_.string(); }
  bool in_use() const { return lock_.held_by_another(); }

  const Job& job() const { return job_; }
  // That of the latest run.
  const std::optional<Shard>& shard() const { return shard_; }
  // As they were on opening, in the order in which they were begun.
  const std::vector<StoredSearch>& searches() const { return searches_; }
  const StoredSearch* find(const std::string& key) const;
  Records records(const std::string& key) const;
  std::vector<Accusation> accusations() const;

  // Each throws if the journal cannot serve.
  void require_job(const Job& job) const;
  void require_first_search(const std::string& key) const;
  void require_no_mismatch() const;

  // Says whose journal this is, from the next write on.
  void claim(const Job& job, const std::optional<Shard>& shard);
  // All or nothing. A unit's parts go when the whole unit comes. Throws DatabaseBusy after `patience` seconds.
  void write(const Changes& changes, double patience = long_patience);
  // Records a mismatch, and returns what to tell the user.
  std::string accuse(const DeviceMismatch& mismatch);
  // Removes all that each `host:device` worked on, and the mismatches held against it. Returns how many units.
  std::uint64_t discard(std::span<const std::string> devices);

 private:
  void write_heading();
  std::string redo_advice() const;
  void check_file();
  void read_job();
  void read_results(const std::string* key, const std::function<void(std::int64_t id, Record&)>& visit) const;

  std::filesystem::path path_;
  RunLock lock_;
  Database database_;
  bool blank_ = true;
  bool claim_unwritten_ = false;
  Job job_;
  std::optional<Shard> shard_;
  std::vector<StoredSearch> searches_;
};

}  // namespace queens
