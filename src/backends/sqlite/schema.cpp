#include "backends/sqlite/schema.hpp"

#include <cstdio>

#include "backends/sql/accounts/account_index.hpp"
#include "backends/sql/links/positional_format.hpp"
#include "backends/sqlite/links/claim_table.hpp"
#include "base/system/file.hpp"
#include "embedded/clicks_1_sql.hpp"
#include "embedded/clicks_2_sql.hpp"
#include "embedded/clicks_3_sql.hpp"
#include "embedded/clicks_4_sql.hpp"
#include "embedded/links_1_sql.hpp"
#include "embedded/links_2_sql.hpp"
#include "embedded/links_3_sql.hpp"
#include "embedded/links_4_sql.hpp"
#include "embedded/links_5_sql.hpp"
#include "embedded/links_6_sql.hpp"
#include "embedded/links_7_sql.hpp"
#include "embedded/links_8_sql.hpp"
#include "embedded/links_9_sql.hpp"
#include "embedded/outbox_1_sql.hpp"

namespace linnet::sqlite {
namespace {

constexpr std::string_view count_tables = "SELECT count(*) FROM sqlite_schema";

std::size_t version_of(Connection& connection) {
  return connection.single<std::size_t>("PRAGMA user_version").value_or(0);
}

/// Rows are moved, and not copied, so that the new table takes the pages that the old one frees.
std::size_t convert_positional_rows(Connection& connection) {
  constexpr std::size_t links_at_once = 20'000;
  const std::vector<sql::LinkRow> rows =
      sql::read_positional_rows(connection, "positional_links", LinkId{}, links_at_once);
  if (!rows.empty()) {
    connection.execute("DELETE FROM positional_links WHERE id <= ?", rows.back().link.id);
    for (const auto& [link, form] : rows) insert_row(connection, link, form);
    return rows.size();
  }
  const sql::ClaimMap claims = sql::take_positional_claims(connection);
  for (const auto& [key, claim] : claims) write_claim(connection, key, claim);
  return claims.empty() ? sql::convert_archives(connection) : claims.size();
}

}  // namespace

Schema links_schema() {
  return {0x4c6e744c,
          {embedded::links_1_sql,
           embedded::links_2_sql,
           embedded::links_3_sql,
           embedded::links_4_sql,
           {embedded::links_5_sql, convert_positional_rows,
            "SELECT (SELECT count(*) FROM positional_links) + (SELECT count(*) FROM stems) + (SELECT "
            "count(*) FROM create_answers) + (SELECT count(*) FROM archives)"},
           embedded::links_6_sql,
           {embedded::links_7_sql, sql::index_accounts, sql::count_account_records},
           embedded::links_8_sql,
           embedded::links_9_sql}};
}

Schema clicks_schema() {
  return {0x4c6e7443,
          {embedded::clicks_1_sql, embedded::clicks_2_sql, embedded::clicks_3_sql, embedded::clicks_4_sql},
          true};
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

void migrate(FileConnection& connection, const Schema& schema, const ShowProgress& progress) {
  sql::Migrator migrator(schema.migrations, std::bind_front(&FileConnection::run_script, &connection),
                         progress);
  for (std::size_t version = version_of(connection); version < schema.migrations.size();) {
    connection.execute("BEGIN IMMEDIATE");
    version = migrator.advance(connection, version_of(connection));
    connection.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                      schema.application_id, version));
  }
}

}  // namespace linnet::sqlite
