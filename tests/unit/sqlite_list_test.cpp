#include <gtest/gtest.h>

#include "backends/sql/links/link_list.hpp"
#include "backends/sqlite/links/link_table.hpp"
#include "backends/sqlite/schema.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

TEST(SqliteList, EveryPageTakesTheSameWorkAmongLinksOfOneDate) {
  constexpr std::uint64_t count = 2000;
  const Scratch scratch;
  sqlite::FileConnection connection(scratch.path("links.db"));
  migrate(connection, sqlite::links_schema());
  connection.begin(sql::Access::write);
  for (std::uint64_t id = 1; id <= count; ++id) {
    Link link{.id = LinkId{id},
              .domain = default_domain,
              .workspace = first_workspace,
              .code = Code::trusted(fmt::format("code{}", id)),
              .target = TargetUrl::trusted("https://example.com/")};
    link.created_at = link.updated_at = scratch.clock.now();
    sqlite::insert_row(connection, link, sql::RowForm::live);
  }
  connection.commit();

  const sqlite::LinkTable table(CodeScheme(), 100);
  const auto steps = [&] {
    return connection.single<std::int64_t>("SELECT sum(nstep) FROM sqlite_stmt").value_or(0);
  };
  for (const LinkOrder order : {LinkOrder::newest, LinkOrder::oldest}) {
    LinkQuery query;
    query.workspace = first_workspace;
    query.order = order;
    query.limit = 10;
    query.now = scratch.clock.now();
    std::vector<std::int64_t> work;
    do {
      const std::int64_t before = steps();
      query.cursor = must(sql::list_links(connection, table, query)).next_cursor;
      work.push_back(steps() - before);
    } while (!query.cursor.empty());
    ASSERT_EQ(work.size(), count / query.limit);
    EXPECT_LT(std::ranges::max(work), 2 * work.front());
  }
}

}  // namespace
}  // namespace linnet::test
