// Decides which journal a job has, and when it is written. Only the thread that runs the job calls it.
#pragma once

#include "host/journal/journal.hpp"
#include "host/journal/restore.hpp"
#include "host/journal/stored_work.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {

class Checkpointer {
 public:
  // Touches no file yet, since an estimate has no journal.
  Checkpointer(const RunOptions& options, const Job& job, Poll poll);
  Checkpointer(const Checkpointer&) = delete;
  Checkpointer& operator=(const Checkpointer&) = delete;
  ~Checkpointer();

  // The stored one, or else that of `plan`, which is stored before any result.
  Recipe recipe(const Question& question, const std::function<Recipe()>& plan);

  // Fills the ledger with what earlier runs did, and has it record the rest if that may be needed.
  RunReport resume(const SearchId& id, const Search& search, const Outline& outline, Ledger& ledger);
  const std::filesystem::path& path() const { return path_; }

  // Whether it is time to save, with this many bytes of results waiting.
  bool due(std::size_t bytes) const;
  // Writes only if that is due, since a job may have thousands of quick searches.
  void save(StoredSearch search);

  // Who is working, and how often each was checked since the last call. The next write stores it.
  void add_devices(const DeviceUses& uses) { add_uses(run_.devices, uses); }

  // Throws if an audit has recorded a mismatch meanwhile.
  void require_no_mismatch() const;

  // These write at once, and return what to tell the user.
  std::string stop();
  std::string accuse(const DeviceMismatch& mismatch);

  // The answers are safe, so a journal that was not asked for can go, unless a search has run out of time.
  void finish();

 private:
  void begin();
  void choose_path();
  void open();
  void write(double patience);
  const Contents& changes();
  void go_on_without(const std::exception& error);

  const RunOptions& options_;
  const Job job_;
  const Poll poll_;
  std::filesystem::path path_;  // empty if there is to be no journal
  bool automatic_;
  bool begun_ = false;
  bool has_results_ = false;
  bool added_results_ = false;  // in this run
  bool gave_up_ = false;
  std::optional<Journal> journal_;
  StoredWork stored_;
  Contents unwritten_;
  std::size_t unwritten_bytes_ = 0;
  RunEntry run_{stamp_now()};
  std::string run_name_;  // in the history
  Stopwatch clock_;
  double next_write_;
};

}  // namespace queens
