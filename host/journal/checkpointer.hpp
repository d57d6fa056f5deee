// Decides which journal a job has, and when it is written. Only the thread that runs the job calls it.
#pragma once

#include "host/journal/restore.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {

class Checkpointer {
 public:
  // Touches no file yet, since an estimate has no journal.
  Checkpointer(const RunOptions& options, Job job);
  Checkpointer(const Checkpointer&) = delete;
  Checkpointer& operator=(const Checkpointer&) = delete;
  ~Checkpointer();

  // Fills the ledger with what earlier runs did, and has it record the rest if that may be needed.
  RunReport resume(const std::string& key, const Outline& outline, Ledger& ledger);
  const std::filesystem::path& path() const { return path_; }

  // Whether it is time to save, with this many bytes of results waiting.
  bool due(std::size_t bytes) const;
  // Writes only if that is due, since a job may have thousands of quick searches.
  void save(StoredSearch search, Records records);
  // Throws if an audit has recorded a mismatch meanwhile.
  void require_no_mismatch() const;

  // These write at once, and return what to tell the user.
  std::string stop();
  std::string accuse(const DeviceMismatch& mismatch);

  void finish();

 private:
  void open();
  void write(double patience);
  void go_on_without(const std::exception& error);
  void note(const std::string& text) const;

  const RunOptions& options_;
  Job job_;
  std::filesystem::path path_;  // empty if there is to be no journal
  bool automatic_;
  bool begun_ = false;
  std::optional<Journal> journal_;
  Changes unwritten_;
  std::size_t unwritten_bytes_ = 0;
  Stopwatch clock_;
  double next_write_;
};

}  // namespace queens
