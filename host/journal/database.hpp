// Just enough of SQLite, with every call checked and every failure put in a user's terms.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace queens {

// Seconds to wait for another connection, which may be reading a large journal.
inline constexpr double long_patience = 60;

// Another connection held the file for longer than this one would wait.
struct DatabaseBusy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Database {
 public:
  // The file must exist.
  explicit Database(const std::filesystem::path& path);

  void execute(const char* sql) const;
  [[noreturn]] void fail_as_damaged(std::string_view why) const;

 private:
  friend class Statement;
  friend class Transaction;
  void check(int code) const;
  void wait_up_to(double seconds) const;

  std::string name_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

struct Blob {
  std::string_view bytes;
};
using Value = std::variant<std::nullptr_t, std::int64_t, double, std::string_view, Blob>;

class Statement {
 public:
  Statement(const Database& database, const char* sql, std::initializer_list<Value> values = {});

  // Returns whether there is another row.
  bool step();
  // Runs it afresh, as far as its first row.
  Statement& run(std::initializer_list<Value> values = {});

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;  // or a blob

 private:
  void bind(std::initializer_list<Value> values);

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

// Rolls back unless it is committed.
class Transaction {
 public:
  enum class Kind { read, write };
  Transaction(const Database& database, Kind kind, double patience = long_patience);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();
  void commit();

 private:
  const Database* database_;
};

}  // namespace queens
