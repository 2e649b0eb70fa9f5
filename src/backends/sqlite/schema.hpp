#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "backends/sql/migration.hpp"
#include "backends/sqlite/connection.hpp"
#include "base/result.hpp"

namespace linnet::sqlite {

/// One kind of database file. A file's version is the number of migrations that it has had.
struct Schema {
  std::int32_t application_id;
  std::vector<sql::Migration> migrations;
  /// Whether the file gives back the room of what is deleted.
  bool shrinks = false;
};

Schema links_schema();
Schema clicks_schema();
Schema outbox_schema();

/// Refuses a file that is of another kind or from a newer version, and writes nothing. No file is fine.
Result<> check_file(const std::string& path, const Schema& schema);

/// Renames a file that SQLite finds damaged, so that a new one can take its place, and gives its new path.
std::optional<std::string> set_aside_if_damaged(const std::string& path);

/// Brings a file that passed `check_file` up to date. Throws Failure.
void migrate(FileConnection& connection, const Schema& schema, const ShowProgress& progress = nullptr);

}  // namespace linnet::sqlite
