#include "host/journal/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstring>

#include "queens/errors.hpp"

namespace queens {

Database::Database(const std::filesystem::path& path) : name_(path.string()), handle_(nullptr, sqlite3_close) {
  // Even a reader opens for writing where it may, to roll back what a killed run left half written. An absolute path
  // cannot be taken for `:memory:` or a URI.
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(opened);
  check(code);
  wait_up_to(long_patience);
}

void Database::execute(const char* sql) const { check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr)); }

void Database::wait_up_to(double seconds) const {
  check(sqlite3_busy_timeout(handle_.get(), static_cast<int>(1000 * seconds)));
}

void Database::fail_as_damaged(std::string_view why) const {
  throw InputError(fmt::format("the journal {} is damaged: {}", name_, why));
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  std::string why = sqlite3_errmsg(handle_.get());
  if (code == SQLITE_NOTADB) throw InputError(fmt::format("{} is not a journal", name_));
  // Our statements are fixed, so an error in one means that the tables are not what they should be.
  if (code == SQLITE_CORRUPT || code == SQLITE_ERROR) fail_as_damaged(why);
  if (code == SQLITE_BUSY) throw DatabaseBusy(fmt::format("another program keeps the journal {} locked", name_));
  if (code == SQLITE_FULL) why = "the disk is full";
  if (const int number = sqlite3_system_errno(handle_.get()); code == SQLITE_IOERR || code == SQLITE_CANTOPEN) {
    if (number != 0) why += fmt::format(" ({})", std::strerror(number));
  }
  throw std::runtime_error(fmt::format("cannot use the journal {}: {}", name_, why));
}

Statement::Statement(const Database& database, const char* sql, std::initializer_list<Value> values)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql, -1, &prepared, nullptr));
  handle_.reset(prepared);
  bind(values);
}

void Statement::bind(std::initializer_list<Value> values) {
  struct Binder {
    sqlite3_stmt* statement;
    int index;
    int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, index); }
    int operator()(std::int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
    int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
    int operator()(std::string_view text) const {
      return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    }
    int operator()(Blob blob) const {
      return sqlite3_bind_blob64(statement, index, blob.bytes.data(), blob.bytes.size(), SQLITE_TRANSIENT);
    }
  };
  int index = 0;
  for (const Value& value : values) database_.check(std::visit(Binder{handle_.get(), ++index}, value));
}

bool Statement::step() {
  const int code = sqlite3_step(handle_.get());
  database_.check(code);
  return code == SQLITE_ROW;
}

Statement& Statement::run(std::initializer_list<Value> values) {
  database_.check(sqlite3_reset(handle_.get()));
  bind(values);
  step();
  return *this;
}

bool Statement::is_null(int column) const { return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL; }
std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }
double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string Statement::text(int column) const {
  const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return bytes == nullptr ? std::string() : std::string(bytes, sqlite3_column_bytes(handle_.get(), column));
}

Transaction::Transaction(const Database& database, Kind kind, double patience) : database_(&database) {
  database.wait_up_to(patience);
  const int code = sqlite3_exec(database.handle_.get(), kind == Kind::write ? "BEGIN EXCLUSIVE" : "BEGIN", nullptr,
                                nullptr, nullptr);
  database.wait_up_to(long_patience);
  database.check(code);
}

Transaction::~Transaction() {
  try {
    if (database_ != nullptr) database_->execute("ROLLBACK");
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a full disk SQLite has rolled back already
  }
}

void Transaction::commit() {
  database_->execute("COMMIT");
  database_ = nullptr;
}

}  // namespace queens
