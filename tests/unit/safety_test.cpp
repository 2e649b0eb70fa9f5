#include <gtest/gtest.h>

#include "backends/google/threat_sources.hpp"
#include "backends/sqlite/schema.hpp"
#include "base/json/json.hpp"
#include "links/targets/host_lists.hpp"
#include "safety/limits/challenge.hpp"
#include "safety/limits/rate_table.hpp"
#include "support/links.hpp"

namespace linnet::test {
namespace {

TEST(RateTable, AWindowStartsAtItsFirstUseAndSurvivesAClockThatStepsBack) {
  RateTable table(4096);
  const Instant start = ManualClock().now() + Seconds(17);
  const Charge charge{quick_hash("a"), {5, Seconds(60)}, 3};
  EXPECT_EQ(table.take(charge, start).granted, 3);
  EXPECT_EQ(table.take(charge, start + Seconds(10)).granted, 2);
  const Grant refused = table.take(charge, start + Seconds(59));
  EXPECT_EQ(std::pair(refused.granted, refused.time_left), std::pair(0U, Seconds(1)));
  EXPECT_EQ(table.take(charge, start + Seconds(60)).granted, 3);
  EXPECT_EQ(table.take(charge, start - std::chrono::hours(1)).granted, 3);
}

TEST(RateTable, AMillionAddressesFreeNoOffenderAndRefuseNoNewcomer) {
  RateTable table(std::size_t{2} << 20);
  const Instant now = ManualClock().now();
  const Limit limit{10, Seconds(60)};
  for (std::uint64_t i = 0; i < 100; ++i) table.take({quick_hash("offender", i), limit, 10}, now);
  std::uint32_t granted = 0;
  for (std::uint64_t i = 0; i < 1'000'000; ++i)
    granted += table.take({quick_hash("other", i), limit}, now).granted;
  EXPECT_GE(granted, 999'998);
  for (std::uint64_t i = 0; i < 100; ++i)
    EXPECT_EQ(table.take({quick_hash("offender", i), limit}, now).granted, 0);
}

TEST(LookUpTurns, AreHalfASecondApartAndALinkThatIsFoundCostsNone) {
  LookUpTurns turns;
  const IpAddress office = must(IpAddress::parse("203.0.113.9"));
  const SteadyTime now = SteadyTime() + Seconds(100);
  for (int i = 0; i <= 6; ++i) EXPECT_EQ(turns.take(office, now), Milliseconds(500 * i));
  EXPECT_EQ(turns.take(office, now), std::nullopt);
  EXPECT_EQ(turns.take(must(IpAddress::parse("203.0.113.10")), now), Milliseconds(0));
  turns.give_back(office);
  EXPECT_EQ(turns.take(office, now + Seconds(1)), Milliseconds(2000));
}

TEST(Challenges, ASolutionWorksOnceWithinTenMinutesUnderItsOwnSecret) {
  Scratch scratch;
  const Instant now = scratch.clock.now();
  Limiter limiter({.is_enabled = false}, {}, nullptr, scratch.metrics);
  const Challenges challenges("secret", limiter);
  const Json given = must(Json::parse(challenges.make(now)));
  const std::string wanted = *given["challenge"].string();
  const std::string salt = *given["salt"].string();
  int number = 0;
  while (to_hex(sha256(salt + std::to_string(number))) != wanted) ++number;
  const std::string payload = to_base64(
      fmt::format(R"({{"salt":"{}","number":{},"signature":{}}})", salt, number, given["signature"].text()));
  EXPECT_FALSE(challenges.redeem(payload, now + Seconds(600)).wait());
  EXPECT_FALSE(Challenges("other", limiter).redeem(payload, now).wait());
  EXPECT_TRUE(challenges.redeem(payload, now + Seconds(599)).wait());
  EXPECT_FALSE(challenges.redeem(payload, now + Seconds(599)).wait());
}

TEST(SafeBrowsing, SpellsAPathInOneWay) {
  for (const auto& [given, path] : {std::pair("/%25%32%35", "/%25"),
                                    {"/%2525252525", "/%25"},
                                    {"/a/./b/../c", "/a/c"},
                                    {"/blah/..", "/"},
                                    {"//a//b?c//d#e", "/a/b?c//d"},
                                    {"/a%23b%20", "/a%23b%20"},
                                    {":8080/q?", "/q?"},
                                    {"/../../%7Ea\\b/", "/~a/b/"}})
    EXPECT_EQ(canonical_path(std::string("http://a.example") + given), path) << given;
}

TEST(SafeBrowsing, TriesUpToFiveHostsAndSixPaths) {
  using Texts = std::vector<std::string>;
  EXPECT_EQ(google::expressions_of("http://a.b.co.uk/1/2.html?p=1"),
            (Texts{"a.b.co.uk/", "a.b.co.uk/1/", "a.b.co.uk/1/2.html", "a.b.co.uk/1/2.html?p=1", "b.co.uk/",
                   "b.co.uk/1/", "b.co.uk/1/2.html", "b.co.uk/1/2.html?p=1"}));
  EXPECT_EQ(google::expressions_of("http://a.b.c.d.e.f.com./"),
            (Texts{"a.b.c.d.e.f.com/", "c.d.e.f.com/", "d.e.f.com/", "e.f.com/", "f.com/"}));
  EXPECT_EQ(google::expressions_of("http://a.b.c.d.e.f.com/1/2/3/4/5/6?q").size(), 30);
}

TEST(Schema, TheFirstFormatOfLinksOpensWhole) {
  Scratch scratch;
  {
    sqlite::FileConnection first(scratch.path("links.db"));
    sqlite::Schema schema = sqlite::links_schema();
    schema.migrations = {schema.migrations.front()};
    migrate(first, schema);
    first.run_script(R"(
        INSERT INTO store VALUES (0, 0, 7, 0, randomblob(16), 1001, 0, 0, 2);
        INSERT INTO links VALUES (1, 1, 1, 1, 'old', 'https://a.example/', 302, 2, 0, NULL, 'T', 'x', '', 5, 6, 3, x'', 0);
        INSERT INTO indexed_codes VALUES (1, 'old', 1);)");
  }
  const auto stores =
      must(sqlite::open_main_stores({scratch.path("links.db")}, scratch.log, scratch.metrics));
  const Link link = must(find(*stores.links, key("old")));
  EXPECT_EQ(std::tuple(link.target.text(), link.lifecycle.state, link.version),
            std::tuple("https://a.example/", LinkState::quarantined, 3));
  EXPECT_EQ(must(stores.links->links_after(LinkId{}, 10)), std::vector{link});
  EXPECT_TRUE(must(stores.moderation->reports(false, 0, 10)).empty());
}

}  // namespace
}  // namespace linnet::test
