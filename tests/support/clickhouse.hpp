#pragma once

#include "backends/clickhouse/clickhouse_store.hpp"
#include "backends/sqlite/stores.hpp"
#include "support/postgres.hpp"

namespace linnet::test {

/// Each Scratch has a database of its own, on the stack's ClickHouse unless TEST_CLICKHOUSE_URL names
/// another.
inline clickhouse::Url clickhouse_url(const Scratch& scratch) {
  const char* const real =
      std::getenv("TEST_CLICKHOUSE_URL");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  clickhouse::Url url =
      must(clickhouse::Url::parse(real != nullptr ? real : stack_setting("LINNET_CLICKHOUSE_URL")));
  url.database = "test_" + to_hex(digest(scratch.path("")));
  return url;
}

inline std::unique_ptr<clickhouse::ClickHouseStore> open_clickhouse(Scratch& scratch) {
  auto near = must(sqlite::open_click_store(scratch.path("clicks.db"), scratch.log, scratch.metrics));
  return std::make_unique<clickhouse::ClickHouseStore>(clickhouse_url(scratch), std::move(near), nullptr,
                                                       scratch.log, scratch.metrics);
}

inline std::unique_ptr<ClickStore> open_clickhouse_clicks(Scratch& scratch) {
  return open_clickhouse(scratch);
}

}  // namespace linnet::test
