// The file that `--certificate` writes, in the format of docs/certificates.md. Its notes say which parts it proves, so
// a resumed run adds only what it lacks.
#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <mutex>

#include "common/bits.hpp"
#include "host/engines/lines/lines.hpp"
#include "host/search/part_set.hpp"

namespace queens::lines {

// Builds one of the format's sparse lists.
class SparseList {
 public:
  // There must be room at `start` for most_bytes(places).
  explicit SparseList(char* start) : end_(start) {}
  static constexpr size_t most_bytes(int places) { return 3 * static_cast<size_t>(places) + 1; }

  // By rising place, with a value from 1 to 2^17 - 1.
  void add(int place, int value) {
    for (; place - next_ > 15; next_ += 16) *end_++ = 15;
    unsigned entry = 16 * value + place - next_;
    for (; entry >= 128; entry >>= 7) *end_++ = static_cast<char>(entry | 128);
    *end_++ = static_cast<char>(entry);
    next_ = place + 1;
  }
  // Returns its end.
  char* close() {
    *end_ = 0;
    return end_ + 1;
  }

 private:
  char* end_;
  int next_ = 0;
};

// One search's proofs. Together they make one tree.
struct Series {
  int queens = 0;
  int number = 0;  // tells apart the searches for those queens
  u64 key = 0;     // of its notes: the same only where its parts mean the same
};

// Every method may be called from several threads at once. A failure to write is a std::system_error.
class Certificate {
 public:
  // Goes on with a file that the same `job` began. Throws InputError for one that holds anything else.
  Certificate(const std::filesystem::path& path, std::string_view job, const Poll& poll);

  // What follows is about this question. With no `problem.queens` it is how few are enough.
  void ask(const Problem& problem, std::optional<int> most_safe, bool first);
  void add_witness(const Problem& problem, const Placement& placement);

  Series series(int queens, int number, const Division& division) const;
  // `parts` are those that the trees finish, each as its position among all the search's parts.
  void add_proof(const Series& series, int bound, std::string_view trees, std::span<const u64> parts);
  bool has_proof(const Series& series, u64 part);

 private:
  void read_notes(size_t start, const Poll& poll);
  void take_note(std::string_view note);
  void write(std::initializer_list<std::string_view> pieces);

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::string question_;
  std::mutex mutex_;
  int error_ = 0;                  // nothing may follow a record that was cut short
  std::map<u64, PartSet> proved_;  // by series
};

}  // namespace queens::lines
