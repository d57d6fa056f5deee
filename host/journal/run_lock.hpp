// Marks a journal as in use by a run. The kernel drops the lock with its process, and readers are not kept out.
#pragma once

#include <filesystem>

namespace queens {

class RunLock {
 public:
  enum class Mode {
    look,    // only to ask whether a run holds it
    hold,    // throws JournalInUse
    create,  // hold, and make the file if there is none; if it is still empty in the end, it goes again
  };

  RunLock(std::filesystem::path path, Mode mode);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  // Closing any descriptor of a file drops SQLite's locks on it, so this must outlive the connection.
  ~RunLock();

  bool held_by_another() const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool created_ = false;
};

struct JournalInUse : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace queens
