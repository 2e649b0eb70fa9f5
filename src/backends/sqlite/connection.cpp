#include "backends/sqlite/connection.hpp"

#include <sqlite3.h>

#include <system_error>

#include "base/async/thread_pool.hpp"

namespace linnet::sqlite {
namespace {

constexpr int busy_milliseconds = 2000;

[[noreturn]] void fail(sqlite3* handle) {
  std::string message = sqlite3_errmsg(handle);
  const int kind = sqlite3_errcode(handle);
  if (const int cause = sqlite3_system_errno(handle);
      cause != 0 && (kind == SQLITE_IOERR || kind == SQLITE_CANTOPEN)) {
    message += " (" + std::generic_category().message(cause) + ')';
  }
  if (kind == SQLITE_FULL) message += " (" + std::generic_category().message(ENOSPC) + ')';
  if (kind == SQLITE_CONSTRAINT || kind == SQLITE_MISMATCH) throw Failure(message, Failure::Kind::constraint);
  if (kind == SQLITE_BUSY) throw Failure(message, Failure::Kind::outage);
  throw Failure(message, kind == SQLITE_NOTADB || kind == SQLITE_CORRUPT ? Failure::Kind::damaged_file
                                                                         : Failure::Kind::statement);
}

/// SQLite binds NULL for a null pointer, which an empty view may hold.
const char* never_null(std::string_view text) { return text.empty() ? "" : text.data(); }

class FileRows final : public sql::Rows {
 public:
  explicit FileRows(sqlite3_stmt* statement) : statement_(statement) {}

  /// `keeping` says whether SQLite copies the bytes.
  void bind(int place, const sql::Value& value, sqlite3_destructor_type keeping) const {
    sqlite3_stmt* const statement = statement_.get();
    if (const auto* const integer = std::get_if<std::int64_t>(&value)) {
      check(sqlite3_bind_int64(statement, place, *integer));
    } else if (const auto* const text = std::get_if<std::string_view>(&value)) {
      check(sqlite3_bind_text64(statement, place, never_null(*text), text->size(), keeping, SQLITE_UTF8));
    } else if (const auto* const blob = std::get_if<Blob>(&value)) {
      check(sqlite3_bind_blob64(statement, place, never_null(blob->bytes), blob->bytes.size(), keeping));
    } else {
      check(sqlite3_bind_null(statement, place));
    }
  }

  bool next() override {
    const int status = sqlite3_step(statement_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) check(status);
    return status == SQLITE_ROW;
  }

  void discard() override { next(); }
  bool is_null(int column) override { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }
  std::int64_t integer(int column) override { return sqlite3_column_int64(statement_.get(), column); }

  std::string_view bytes(int column) override {
    const auto* const start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }
  };

  void check(int status) const {
    if (status != SQLITE_OK) fail(sqlite3_db_handle(statement_.get()));
  }

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

}  // namespace

void FileConnection::Close::operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }

void FileConnection::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

FileConnection::FileConnection(const std::string& path) {
  // Counting allocations would take one lock for all connections.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) fail(opened);

  sqlite3_busy_timeout(opened, busy_milliseconds);
  // With the log's files kept, the database can be opened and read on a disk that is full.
  int keep = 1;
  sqlite3_file_control(opened, "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
}

void FileConnection::run_script(std::string_view sql) {
  if (sqlite3_exec(handle_.get(), std::string(sql).c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    fail(handle_.get());
}

std::int64_t FileConnection::last_row_id() const { return sqlite3_last_insert_rowid(handle_.get()); }

std::unique_ptr<sql::Rows> FileConnection::run(std::string_view sql, std::span<const sql::Value> values) {
  give_way();
  auto rows = std::make_unique<FileRows>(prepare(sql));
  for (int place = 0; const sql::Value& value : values) rows->bind(++place, value, SQLITE_TRANSIENT);
  return rows;
}

void FileConnection::run_to_end(std::string_view sql, std::span<const sql::Value> values) {
  give_way();
  FileRows rows(prepare(sql));
  for (int place = 0; const sql::Value& value : values) rows.bind(++place, value, SQLITE_STATIC);
  rows.discard();
}

void FileConnection::begin(sql::Access access) {
  execute(access == sql::Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

void FileConnection::roll_back() {
  if (sqlite3_get_autocommit(handle_.get()) == 0)
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void FileConnection::commit() {
  execute("COMMIT");
  if (!wants_empty_log_) return;
  constexpr int patience = 100;
  sqlite3_busy_timeout(handle_.get(), patience);
  wants_empty_log_ = sqlite3_wal_checkpoint_v2(handle_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                                               nullptr) != SQLITE_OK;
  sqlite3_busy_timeout(handle_.get(), busy_milliseconds);
}

void FileConnection::copy_into(FileConnection& target) {
  sqlite3* const to = target.handle_.get();
  sqlite3_backup* const backup = sqlite3_backup_init(to, "main", handle_.get(), "main");
  if (backup == nullptr) fail(to);
  const int status = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (status != SQLITE_DONE) fail(to);
}

void FileConnection::leave_untouched() {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

sqlite3_stmt* FileConnection::prepare(std::string_view sql) {
  auto& kept = statements_[absl::string_view(sql.data(), sql.size())];
  if (!kept) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v3(handle_.get(), sql.data(), static_cast<int>(sql.size()), SQLITE_PREPARE_PERSISTENT,
                           &prepared, nullptr) != SQLITE_OK) {
      fail(handle_.get());
    }
    kept.reset(prepared);
  }
  return kept.get();
}

}  // namespace linnet::sqlite
