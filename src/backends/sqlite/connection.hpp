#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "backends/sql/connection.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace linnet::sqlite {

using sql::Blob;
using sql::Connection;
using sql::Failure;
using sql::Query;

class FileConnection final : public Connection {
 public:
  explicit FileConnection(const std::string& path);

  std::unique_ptr<sql::Rows> run(std::string_view sql, std::span<const sql::Value> values) override;
  void begin(sql::Access access) override;
  void commit() override;
  void roll_back() override;

  /// Until the write-ahead log is emptied it keeps what was deleted, and the file keeps its size. If readers
  /// are in the way, the next commit tries again.
  void ask_for_empty_log() override { wants_empty_log_ = true; }

  /// Any number of statements, without parameters.
  /// For a statement that gives no rows. It is quicker than `run`, since it copies no value.
  void run_to_end(std::string_view sql, std::span<const sql::Value> values);
  void run_script(std::string_view sql);
  [[nodiscard]] std::int64_t last_row_id() const;

  /// Copies the database as of one moment, while others go on writing to it.
  void copy_into(FileConnection& target);

  /// Closing normally moves the write-ahead log into the file. After this, it writes nothing.
  void leave_untouched();

 private:
  struct Close {
    void operator()(sqlite3* handle) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(std::string_view sql);

  std::unique_ptr<sqlite3, Close> handle_;
  absl::flat_hash_map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
  bool wants_empty_log_ = false;
};

}  // namespace linnet::sqlite
