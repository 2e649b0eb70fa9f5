#pragma once

#include <cstdlib>

#include "backends/postgres/client/connection.hpp"
#include "backends/shards/stores.hpp"
#include "base/crypto/crypto.hpp"
#include "support/scratch.hpp"

namespace linnet::test {

/// From a setting that `scripts/stack up` exports.
inline std::string stack_setting(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  if (value == nullptr)
    throw std::runtime_error(fmt::format("Set {} first: eval \"$(scripts/stack up)\"", name));
  return value;
}

/// Runs one statement, and gives its first value.
inline std::int64_t run_sql(const std::string& url, std::string_view sql) {
  postgres::ServerConnection connection(
      std::make_shared<postgres::Server>(url, true, Seconds(60), Seconds(60)));
  connection.begin(sql::Access::write);
  const std::int64_t value = connection.single<std::int64_t>(sql).value_or(0);
  connection.commit();
  return value;
}

/// Each Scratch has a schema of its own for each name.
inline std::string postgres_url(const Scratch& scratch, const std::string& name = "") {
  const std::string server = stack_setting("LINNET_STORE_URL") + "?connect_timeout=60";
  const std::string schema = "test_" + to_hex(digest(scratch.path(name)));
  run_sql(server, "CREATE SCHEMA IF NOT EXISTS " + schema);
  return server + "&options=-csearch_path%3D" + schema;
}

inline std::unique_ptr<LinkStore> open_postgres(Scratch& scratch, const CodeFormat& format = {},
                                                std::uint64_t feed_length = 10'000) {
  const postgres::StoreOptions options{
      .url = postgres_url(scratch), .timeout = Seconds(60), .feed_length = feed_length};
  return must(postgres::open_main_stores(options, format, scratch.log, scratch.metrics)).links;
}

inline postgres::StoreOptions with_shards(const Scratch& scratch, int count) {
  postgres::StoreOptions options{.url = postgres_url(scratch), .timeout = Seconds(60)};
  for (int i = 1; i <= count; ++i) options.shards.push_back({postgres_url(scratch, std::to_string(i))});
  return options;
}

inline std::unique_ptr<LinkStore> open_three_shards(Scratch& scratch, const CodeFormat& format = {},
                                                    std::uint64_t feed_length = 10'000) {
  postgres::StoreOptions options = with_shards(scratch, 3);
  options.feed_length = feed_length;
  return must(postgres::open_main_stores(options, format, scratch.log, scratch.metrics)).links;
}

inline std::unique_ptr<ClickStore> open_postgres_clicks(Scratch& scratch) {
  open_postgres(scratch);
  return postgres::open_click_store({.url = postgres_url(scratch), .timeout = Seconds(60)}, scratch.log,
                                    scratch.metrics);
}

}  // namespace linnet::test
