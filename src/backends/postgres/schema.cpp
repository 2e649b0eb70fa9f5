#include "backends/postgres/schema.hpp"

#include <thread>

#include "embedded/postgres_1_sql.hpp"
#include "embedded/postgres_2_sql.hpp"

namespace linnet::postgres {
namespace {

std::size_t version_of(Connection& connection) {
  if (connection.single<int>("SELECT count(to_regclass('linnet_schema'))") == 0) return 0;
  return connection.single<std::size_t>("SELECT version FROM linnet_schema").value_or(0);
}

Result<> try_to_migrate(ServerConnection& connection, std::span<const std::string_view> steps) {
  connection.begin(sql::Access::read);
  if (const auto encoding = connection.single<std::string>("SELECT current_setting('server_encoding')");
      encoding != "UTF8")
    return invalid("The database's encoding is {}. Create one with ENCODING 'UTF8'.", encoding.value_or(""));
  if (version_of(connection) == steps.size()) return Done{};

  connection.begin_long_write();
  connection.execute("SELECT pg_advisory_xact_lock(1282307148, 0)");
  // While a migration waits for a table, so does every running node.
  connection.execute("SET LOCAL lock_timeout = 500");
  // This makes the session look at the catalogue anew.
  connection.execute("CREATE TABLE IF NOT EXISTS linnet_schema (version bigint NOT NULL)");
  const std::size_t version = version_of(connection);
  if (version > steps.size()) {
    return invalid(
        "The database is from a newer version of Linnet: its format is {}, and this version knows up to {}. "
        "It was left untouched. Run the newer version.",
        version, steps.size());
  }
  for (const std::string_view step : steps.subspan(version))
    connection.execute(fmt::format("DO $block$ BEGIN EXECUTE $script${}$script$; END $block$", step));
  connection.execute("DELETE FROM linnet_schema");
  connection.execute("INSERT INTO linnet_schema VALUES (?)", steps.size());
  connection.commit();
  return Done{};
}

}  // namespace

std::span<const std::string_view> migrations() {
  static constexpr std::array all{embedded::postgres_1_sql, embedded::postgres_2_sql};
  return all;
}

Result<> migrate(const std::string& url, std::span<const std::string_view> steps) {
  constexpr int most_attempts = 20;
  const auto server = one_off_server(url);
  for (int attempt = 1;; ++attempt) {
    try {
      ServerConnection connection(server);
      return try_to_migrate(connection, steps);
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
