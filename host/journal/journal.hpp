// A journal file: one job's finished work. docs/journal-format.md describes it.
#pragma once

#include <span>

#include "host/journal/contents.hpp"
#include "host/journal/database.hpp"
#include "host/journal/run_lock.hpp"

namespace queens {

struct Accusation {
  std::string device;
  std::string message;
};

class Journal {
 public:
  // Reads and checks the whole file before anything can be written to it. Only with Mode::create may it be empty.
  Journal(const std::filesystem::path& path, RunLock::Mode mode);

  std::string name() const { return path_.string(); }
  bool in_use() const { return lock_.held_by_another(); }
  bool blank() const { return blank_; }
  std::optional<Shard> shard() const { return opened_.shard; }

  // As it was on opening. Call it once.
  Contents take_contents() { return std::move(opened_); }

  std::vector<Accusation> accusations() const;
  void require_no_mismatch() const;

  // Each is all or nothing, and throws DatabaseBusy after `patience` seconds. `add` sets the heading and adds the rest;
  // a unit's parts go when the whole unit comes. `replace` also serves for a file of an earlier format.
  void add(const Contents& changes, double patience = long_patience);
  void replace(const Contents& contents);

  // To a journal of any format, also while a run has it.
  void add_to_history(const std::string& entry);

  // Records a mismatch, and returns what to tell the user.
  std::string accuse(const DeviceMismatch& mismatch);
  // Removes all that each `host:device` worked on, and the mismatches held against it. Returns how many units.
  std::uint64_t discard(std::span<const std::string> devices);

 private:
  void check_file();
  void read_heading();
  void read_searches();
  void read_stored_history();
  void write_history(const StoredHistory& history);
  void create_tables();
  void write(const Contents& changes);
  std::string redo_advice() const;

  std::filesystem::path path_;
  RunLock lock_;
  Database database_;
  bool blank_ = true;
  Contents opened_;
};

}  // namespace queens
