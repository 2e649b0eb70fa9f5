#include "backends/postgres/schema.hpp"

#include <thread>

#include "backends/postgres/links/claim_table.hpp"
#include "backends/sql/accounts/account_index.hpp"
#include "backends/sql/links/positional_format.hpp"
#include "embedded/postgres_1_sql.hpp"
#include "embedded/postgres_2_sql.hpp"
#include "embedded/postgres_3_sql.hpp"
#include "embedded/postgres_4_sql.hpp"
#include "embedded/postgres_5_sql.hpp"
#include "embedded/postgres_6_sql.hpp"
#include "embedded/postgres_7_sql.hpp"
#include "embedded/postgres_8_sql.hpp"
#include "embedded/postgres_9_sql.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::postgres {
namespace {

std::size_t version_of(Connection& connection) {
  if (connection.single<int>("SELECT count(to_regclass('linnet_schema'))") == 0) return 0;
  return connection.single<std::size_t>("SELECT version FROM linnet_schema").value_or(0);
}

/// Only the rows that have something to put into their record are written.
std::size_t convert_positional_links(Connection& connection) {
  constexpr std::size_t links_at_once = 5000;
  const auto past = static_cast<LinkId>(sql::conversion_mark(connection, "links"));
  const std::vector<sql::LinkRow> rows = sql::read_positional_rows(connection, "links", past, links_at_once);
  if (rows.empty()) return 0;
  Columns changed;
  for (const auto& [link, form] : rows) {
    const std::string record = encode_record(link, RecordScope::row);
    if (!record.empty() || form != sql::RowForm::live)
      changed.add(link.id, form, Blob{record}, Blob{link.options.encode()});
  }
  if (!changed.empty()) {
    changed
        .run(connection, R"(
        UPDATE links SET form = its_form, coming_record = its_record, options = its_options, metadata = NULL
        FROM {} AS given (its_id, its_form, its_record, its_options) WHERE id = its_id)")
        ->discard();
  }
  sql::set_conversion_mark(connection, "links", static_cast<std::int64_t>(rows.back().link.id));
  return rows.size();
}

std::size_t convert_positional_rows(Connection& connection) {
  if (const std::size_t count = convert_positional_links(connection); count > 0) return count;
  const sql::ClaimMap claims = sql::take_positional_claims(connection);
  write_claims(connection, claims);
  return claims.empty() ? sql::convert_archives(connection) : claims.size();
}

/// One transaction's work. Gives the version afterwards.
Result<std::size_t> migrate_some(ServerConnection& connection, sql::Migrator& migrator, std::size_t newest) {
  connection.begin_long_write();
  connection.execute("SELECT pg_advisory_xact_lock(1282307148, 0)");
  // While a migration waits for a table, so does every running node.
  connection.execute("SET LOCAL lock_timeout = 500");
  // This makes the session look at the catalogue anew.
  connection.execute("CREATE TABLE IF NOT EXISTS linnet_schema (version bigint NOT NULL)");
  std::size_t version = version_of(connection);
  if (version > newest) {
    return invalid(
        "The database is from a newer version of Linnet: its format is {}, and this version knows up to {}. "
        "It was left untouched. Run the newer version.",
        version, newest);
  }
  version = migrator.advance(connection, version);
  connection.execute("DELETE FROM linnet_schema");
  connection.execute("INSERT INTO linnet_schema VALUES (?)", version);
  connection.commit();
  return version;
}

Result<> try_to_migrate(ServerConnection& connection, std::span<const sql::Migration> steps,
                        const ShowProgress& progress) {
  connection.begin(sql::Access::read);
  if (const auto encoding = connection.single<std::string>("SELECT current_setting('server_encoding')");
      encoding != "UTF8")
    return invalid("The database's encoding is {}. Create one with ENCODING 'UTF8'.", encoding.value_or(""));
  const auto run_script = [&](std::string_view script) {
    connection.execute(fmt::format("DO $block$ BEGIN EXECUTE $script${}$script$; END $block$", script));
  };
  sql::Migrator migrator(steps, run_script, progress);
  for (std::size_t version = version_of(connection); version != steps.size();) {
    TRY_ASSIGN(version, migrate_some(connection, migrator, steps.size()));
  }
  return Done{};
}

}  // namespace

std::span<const sql::Migration> migrations() {
  static const std::vector<sql::Migration> all{
      embedded::postgres_1_sql,
      embedded::postgres_2_sql,
      embedded::postgres_3_sql,
      {embedded::postgres_4_sql, convert_positional_rows, R"(
      SELECT (SELECT count(*) FROM links WHERE id > (SELECT mark FROM job_marks WHERE job = 'conversion of links'))
        + (SELECT count(*) FROM stems) + (SELECT count(*) FROM create_answers) + (SELECT count(*) FROM archives))"},
      embedded::postgres_5_sql,
      {embedded::postgres_6_sql, sql::index_accounts, sql::count_account_records},
      embedded::postgres_7_sql,
      embedded::postgres_8_sql,
      embedded::postgres_9_sql};
  return all;
}

Result<> migrate(const std::string& url, const ShowProgress& progress,
                 std::span<const sql::Migration> steps) {
  constexpr int most_attempts = 20;
  const auto server = one_off_server(url);
  for (int attempt = 1;; ++attempt) {
    try {
      ServerConnection connection(server);
      return try_to_migrate(connection, steps, progress);
    } catch (const Failure& failure) {
      if (failure.kind == Failure::Kind::unreachable)
        return unavailable("Cannot reach PostgreSQL: {}.", failure.what());
      if (failure.kind == Failure::Kind::statement || attempt == most_attempts)
        return unavailable("Cannot set up Linnet's tables in PostgreSQL: {}. It needs a database of its own.",
                           failure.what());
    }
    std::this_thread::sleep_for(Milliseconds(500));
  }
}

}  // namespace linnet::postgres
