#include "backends/sqlite/schema.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace linnet::test {
namespace {

TEST(Schema, MigratesWholeOrNotAtAll) {
  const Scratch scratch;
  const std::string path = scratch.path("file.db");
  const sqlite::Schema first{7, {"CREATE TABLE t (a); INSERT INTO t VALUES (1);"}};
  const sqlite::Schema broken{7, {first.migrations[0], "UPDATE t SET a = 2", "nonsense"}};
  const sqlite::Schema second{7, {first.migrations[0], "UPDATE t SET a = a + 10"}};
  const auto value_after = [&](const sqlite::Schema& schema) {
    sqlite::FileConnection connection(path);
    migrate(connection, schema);
    return connection.single<int>("SELECT a FROM t");
  };
  EXPECT_EQ(value_after(first), 1);
  EXPECT_THROW(value_after(broken), sqlite::Failure);
  EXPECT_EQ(value_after(second), 11);
  EXPECT_EQ(value_after(second), 11);
  EXPECT_TRUE(contains(error_of(sqlite::check_file(path, first)).message, "newer"));
  EXPECT_TRUE(contains(error_of(sqlite::check_file(path, {8, second.migrations})).message,
                       "not the Linnet database"));
}

}  // namespace
}  // namespace linnet::test
