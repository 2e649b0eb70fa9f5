#include "backends/sqlite/schema.hpp"

#include <cstdio>

#include "base/system/file.hpp"
#include "embedded/clicks_1_sql.hpp"
#include "embedded/clicks_2_sql.hpp"
#include "embedded/clicks_3_sql.hpp"
#include "embedded/links_1_sql.hpp"
#include "embedded/links_2_sql.hpp"
#include "embedded/links_3_sql.hpp"
#include "embedded/outbox_1_sql.hpp"

namespace linnet::sqlite {
namespace {

constexpr std::string_view count_tables = "SELECT count(*) FROM sqlite_schema";

std::size_t version_of(Connection& connection) {
  return connection.single<std::size_t>("PRAGMA user_version").value_or(0);
}

}  // namespace

Schema links_schema() {
  return {0x4c6e744c, {embedded::links_1_sql, embedded::links_2_sql, embedded::links_3_sql}};
}

Schema clicks_schema() {
  return {0x4c6e7443, {embedded::clicks_1_sql, embedded::clicks_2_sql, embedded::clicks_3_sql}, true};
}

Schema outbox_schema() { return {0x4c6e744f, {embedded::outbox_1_sql}, true}; }

Result<> check_file(const std::string& path, const Schema& schema) try {
  if (!file_exists(path)) return Done{};
  FileConnection connection(path);
  connection.leave_untouched();
  const bool is_empty = connection.single<int>(count_tables) == 0;
  if (!is_empty && connection.single<std::int32_t>("PRAGMA application_id") != schema.application_id) {
    return invalid("{} is not the Linnet database that its name says. It was left untouched.", path);
  }
  if (const std::size_t version = version_of(connection); version > schema.migrations.size()) {
    return invalid(
        "{} is from a newer version of Linnet: its format is {}, and this version knows up to {}. "
        "It was left untouched. Run the newer version.",
        path, version, schema.migrations.size());
  }
  return Done{};
} catch (const Failure& failure) {
  return unavailable("Cannot read {}: {}.", path, failure.what());
}

std::optional<std::string> set_aside_if_damaged(const std::string& path) try {
  if (!file_exists(path)) return std::nullopt;
  FileConnection connection(path);
  connection.leave_untouched();
  connection.execute(count_tables);
  return std::nullopt;
} catch (const Failure& failure) {
  std::string aside = fmt::format("{}.damaged-{}", path, SystemClock().now().time_since_epoch() / Seconds(1));
  if (failure.kind != Failure::Kind::damaged_file || std::rename(path.c_str(), aside.c_str()) != 0)
    return std::nullopt;
  for (const char* const suffix : {"-wal", "-shm"})
    std::ignore = std::rename((path + suffix).c_str(), (aside + suffix).c_str());
  return aside;
}

void migrate(FileConnection& connection, const Schema& schema) {
  const std::size_t version = version_of(connection);
  if (version == schema.migrations.size()) return;
  connection.execute("BEGIN IMMEDIATE");
  for (const std::string_view migration : std::span(schema.migrations).subspan(version))
    connection.run_script(migration);
  connection.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                    schema.application_id, schema.migrations.size()));
}

}  // namespace linnet::sqlite
