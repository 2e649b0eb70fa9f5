// Five months of known visits go through enrichment into a ClickStore, whose every figure must then equal a
// plain recount of them.

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "base/text/time_text.hpp"
#include "clicks/capture/batch_builder.hpp"
#include "clicks/stats/calendar.hpp"
#include "support/clickhouse.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

struct Client {
  std::string_view agent, device, browser, system;
};

constexpr auto clients = std::to_array<Client>({
    {"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 "
     "Safari/537.36",
     "desktop", "Chrome", "Windows"},
    {"Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0", "mobile", "Firefox Mobile",
     "Android"},
    {"Mozilla/5.0 (iPad; CPU OS 12_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/12.1 "
     "Mobile/15E148 Safari/604.1",
     "tablet", "Mobile Safari", "iOS"},
    {"Twitterbot/1.0", "bot"},
});

/// What is sent, and what it must be read as.
template <class Sent>
using Choices = std::array<std::pair<Sent, std::string_view>, 4>;
constexpr Choices<std::uint32_t> networks{
    {{0x12090000, "US"}, {0x850b0000, "JP"}, {0x8d140000, "DE"}, {0x0a000000, ""}}};
constexpr Choices<std::string_view> referrers{{{"", "direct"},
                                               {"https://t.co/abc", "t.co"},
                                               {"http://News.Example.org:8080/a?b", "news.example.org"},
                                               {"android-app://com.slack/", "com.slack"}}};
constexpr Choices<std::string_view> queries{
    {{"", ""}, {"a=b", ""}, {"utm_source=spring+mail", "spring mail"}, {"qr", "qr"}}};

struct Known {
  LinkRef link;
  Instant at;
  bool is_bot;
  std::uint64_t person;
  ByTrait<std::string_view> traits;
};

Instant utc(std::string_view text) { return must(parse_rfc3339(text)); }

class Recount : public testing::TestWithParam<std::unique_ptr<ClickStore> (*)(Scratch&)> {
 protected:
  /// Links 1 to 40, the first of them most often, in two workspaces and on two domains.
  void send(BatchBuilder& builder, Instant at, std::uint32_t people) {
    const std::uint64_t id = random() % 2 == 0 ? 1 : 1 + random() % 40;
    const LinkRef link{LinkId{id * 100}, WorkspaceId{id % 5 == 0 ? 2U : 1U}, DomainId{id % 3 == 0 ? 2U : 1U}};
    const std::size_t client = random() % 10 == 0 ? 3 : random() % 3;
    const auto& [network, country] = networks.at(random() % 4);
    const auto& [referrer, host] = referrers.at(random() % 4);
    const auto& [query, source] = queries.at(random() % 4);
    const auto address = static_cast<std::uint32_t>(network + random() % people);
    const auto& [agent, device, browser, system] = clients.at(client);
    builder.add({link, at, IpAddress::from_v4(address), agent, referrer, source_in(query)});
    known.push_back({link,
                     at,
                     device == "bot",
                     std::uint64_t{address} * 4 + client,
                     {{country, host, device, browser, system, source}}});
  }

  /// Some days come in many small batches, the latest first, and one day has a crowd.
  void send_months() {
    VisitorKeys keys(*store);
    ManualClock clock;
    // With fixed keys, the estimates are the same in every run.
    for (Day day = day_of(start); day <= end; ++day)
      must(store->agree_on_key(day, {static_cast<unsigned char>(day.time_since_epoch().count())}));
    BatchBuilder builder(
        {std::make_shared<AgentRules>(AgentRules::load()), must(Countries::open(COUNTRY_DATABASE))}, keys);
    for (Instant day = start; day < end; day += Days(1)) {
      clock.advance(day - clock.now());
      must(keys.renew(clock));
      const bool is_busy = day == busy_day;
      const int parts = is_busy ? 2 : 1 + static_cast<int>(random() % 20 == 0) * 19;
      const auto part_length = Milliseconds(Days(1)) / parts;
      for (int part = parts - 1; part >= 0; --part) {
        for (int i = 0; i < (is_busy ? 24'000 : 100) / parts; ++i)
          send(builder, day + part_length * part + Milliseconds(random()) % part_length, is_busy ? 2000 : 3);
        must(store->fold(shipment_of(builder.batch())));
        builder.start_batch();
        tidy_up(*store, day, keep_all);
      }
    }
  }

  void expect_stats(const Scope& scope, const std::string& zone_name, Interval interval, Period period) {
    SCOPED_TRACE(
        fmt::format("by {} in {} from {}", name_of(interval), zone_name, format_rfc3339(period.from)));
    absl::TimeZone zone;
    ASSERT_TRUE(absl::LoadTimeZone(zone_name, &zone));
    const auto bucket_of = [&](Instant time) {
      constexpr std::array formats{"%F %R %z", "%F %H %z", "%F", "%Y-%m"};
      return absl::FormatTime(formats.at(static_cast<int>(interval)), absl::FromChrono(time), zone);
    };
    ClickTotals totals;
    std::map<std::string, std::uint64_t> series;
    std::set<std::pair<Day, std::uint64_t>> visitors;
    ByTrait<std::map<std::string_view, std::uint64_t>> breakdowns;
    for (const Known& visit : known) {
      if (!period.contains(visit.at) || !scope.covers(visit.link)) continue;
      ++(visit.is_bot ? totals.bot_clicks : totals.clicks);
      if (visit.is_bot) continue;
      ++series[bucket_of(visit.at)];
      visitors.emplace(day_of(visit.at), visit.person);
      for (const Trait trait : people_traits) ++breakdowns[trait][visit.traits[trait]];
    }

    const auto buckets = must(must(Calendar::of_zone(zone_name)).buckets(interval, period, 100'000));
    const Stats stats = must(store->stats({scope, period, buckets}));
    EXPECT_EQ(stats.totals, totals);
    for (std::size_t i = 0; i < buckets.size(); ++i)
      ASSERT_EQ(stats.series[i].clicks, series[bucket_of(buckets[i])]) << bucket_of(buckets[i]);
    EXPECT_EQ(series.size(), buckets.size());
    const auto people = static_cast<double>(visitors.size());
    EXPECT_NEAR(static_cast<double>(stats.unique_visitors), people, people < 1000 ? 0 : people * 0.02);
    for (const Trait trait : people_traits) {
      EXPECT_EQ(stats.breakdowns[trait].size(), breakdowns[trait].size());
      for (const auto& [value, count] : breakdowns[trait])
        EXPECT_EQ(share_of(stats, trait, value), count) << value;
      EXPECT_TRUE(
          std::ranges::is_sorted(stats.breakdowns[trait], std::greater(), &Share<std::string>::count));
    }
    expect_top(scope, period);
  }

  void expect_top(const Scope& scope, Period period) {
    std::map<LinkId, std::uint64_t> counts;
    for (const Known& visit : known) {
      if (period.contains(visit.at) && scope.covers(visit.link) && !visit.is_bot) ++counts[visit.link.id];
    }
    std::vector<Share<LinkId>> top;
    top.reserve(counts.size());
    for (const auto& [link, count] : counts) top.push_back({link, count});
    std::ranges::stable_sort(top, std::greater(), &Share<LinkId>::count);
    top.resize(std::min<std::size_t>(top.size(), 7));
    EXPECT_EQ(must(store->top(scope, period, 7, {})), top);
  }

  /// Asks all that the grain can still answer.
  void expect_figures(Grain grain) {
    SCOPED_TRACE(static_cast<int>(grain));
    const std::vector<Scope> scopes{
        {first_workspace},
        {WorkspaceId{2}, DomainId{2}},
        Scope::of(link_ref(100)),
        Scope::of(link_ref(700)),
        {first_workspace, {}, {{LinkId{100}, LinkId{300}, LinkId{500}, LinkId{2200}}}}};
    for (const Scope& scope : scopes) {
      expect_stats(scope, "UTC", Interval::day, {start + Days(2), busy_day});
      expect_stats(scope, "UTC", Interval::month, {start, end});
      if (grain == Grain::day) continue;
      expect_stats(scope, "Asia/Kathmandu", Interval::day,
                   {utc("2027-04-05T00:00:00+05:45"), utc("2027-05-11T00:00:00+05:45")});
      expect_stats(scope, "America/New_York", Interval::day,
                   {utc("2027-03-01T00:00:00-05:00"), utc("2027-03-20T00:00:00-04:00")});
      expect_stats(scope, "Australia/Sydney", Interval::hour,
                   {utc("2027-04-03T00:00:00+11:00"), utc("2027-04-06T00:00:00+10:00")});
      if (grain == Grain::quarter_hour) continue;
      const Milliseconds odd(grain == Grain::raw ? 123'456 : 0);
      expect_stats(scope, "Asia/Kolkata", Interval::minute,
                   {busy_day + Hours(11) + odd, busy_day + Hours(13) - odd});
    }
    ClickTotals first;
    for (const Known& visit : known)
      (visit.is_bot ? first.bot_clicks : first.clicks) += visit.link == link_ref(100) ? 1 : 0;
    must(store->refresh_totals());
    EXPECT_EQ(must(store->totals({LinkId{100}})).front(), first);
  }

  Scratch scratch;
  std::unique_ptr<ClickStore> store = GetParam()(scratch);
  const Instant start = utc("2027-01-01T00:00:00Z");
  const Instant busy_day = utc("2027-05-10T00:00:00Z");
  const Instant end = utc("2027-06-01T00:00:00Z");
  const Retention keep_all{Days(1000)};
  std::mt19937 random{1};
  std::vector<Known> known;
};

TEST_P(Recount, EveryFigureHoldsBeforeAndAfterRetention) {
  send_months();
  expect_figures(Grain::raw);
  // The last 30 days are still raw here, and the rest is in quarter hours.
  tidy_up(*store, end);
  expect_figures(Grain::raw);
  tidy_up(*store, end + Days(31), {.minutes = Days(60)});
  expect_figures(Grain::minute);
  tidy_up(*store, end + Days(100));
  expect_figures(Grain::quarter_hour);
  tidy_up(*store, end + Days(400));
  expect_figures(Grain::day);
  EXPECT_EQ(stats_of(*store, {first_workspace}, {busy_day, end}).grain, Grain::day);
}

INSTANTIATE_TEST_SUITE_P(Sqlite, Recount, testing::Values(open_sqlite_clicks));
INSTANTIATE_TEST_SUITE_P(Postgres, Recount, testing::Values(open_postgres_clicks));
INSTANTIATE_TEST_SUITE_P(ClickHouse, Recount, testing::Values(open_clickhouse_clicks));

}  // namespace
}  // namespace linnet::test
