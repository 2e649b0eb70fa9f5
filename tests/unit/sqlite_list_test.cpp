#include <gtest/gtest.h>

#include "backends/sql/links/workspace_links.hpp"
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
  for (const bool is_descending : {true, false}) {
    AgeQuery query{first_workspace, {is_descending ? Instant::max() : Instant::min()}, is_descending, 10};
    std::vector<std::int64_t> work;
    while (work.size() < count / query.limit) {
      const std::int64_t before = steps();
      const std::vector<Link> page = must(sql::read_by_age(connection, table, query));
      work.push_back(steps() - before);
      ASSERT_EQ(page.size(), query.limit);
      query.past = AgePlace::of(page.back());
    }
    EXPECT_LT(std::ranges::max(work), 2 * work.at(1));
  }
}

}  // namespace
}  // namespace linnet::test
