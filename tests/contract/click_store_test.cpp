// What every ClickStore must do, beside recount_test.cpp. A back end joins by adding its opener to both.

#include <gtest/gtest.h>

#include <random>

#include "support/clickhouse.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

class ClickStoreContract : public testing::TestWithParam<std::unique_ptr<ClickStore> (*)(Scratch&)> {
 protected:
  /// Each is a new visitor's, from one of three countries.
  ClickBatch clicks_on(const LinkRef& link, std::size_t count, Instant first,
                       Milliseconds step = Milliseconds(1)) {
    ClickBatch batch;
    for (Instant at = first; batch.clicks.size() < count; at += step) {
      Click& click = batch.clicks.emplace_back(link, at, 1, static_cast<Visitor>(random() | 1));
      click.traits[Trait::country] =
          batch.labels.of(std::array{"DE", "JP", "US"}.at(batch.clicks.size() % 3));
    }
    return batch;
  }

  void fold(const ClickBatch& batch) { must(store->fold(shipment_of(batch))); }
  std::uint64_t total_of(const LinkRef& link) {
    must(store->refresh_totals());
    return must(store->totals({link.id})).front().clicks;
  }

  std::vector<DecodedClick> every_page(RawQuery query, const std::function<void()>& between_pages = [] {}) {
    std::vector<DecodedClick> all;
    do {
      auto page = must(store->raw_clicks(query));
      EXPECT_TRUE(page.items.size() == query.limit || page.next_cursor.empty());
      all.insert(all.end(), page.items.begin(), page.items.end());
      query.cursor = page.next_cursor;
      between_pages();
    } while (!query.cursor.empty());
    return all;
  }

  Scratch scratch;
  std::unique_ptr<ClickStore> store = GetParam()(scratch);
  Instant now = scratch.clock.now() + Hours(9);
  std::mt19937 random{1};
  const LinkRef one = link_ref(255);
  const LinkRef other = link_ref(256);
  const Scope workspace{first_workspace};
};

TEST_P(ClickStoreContract, CountsABatchOnceHoweverOftenItComes) {
  Shipment shipment = shipment_of(clicks_on(one, 10, now));
  EXPECT_EQ(must(store->fold(shipment)), 10);
  shipment.batches.push_back({2, clicks_on(one, 5, now).encode()});
  EXPECT_EQ(must(store->fold(shipment)), 5);
  store.reset();
  store = GetParam()(scratch);
  EXPECT_EQ(must(store->fold(shipment)), 0);
  EXPECT_EQ(total_of(one), 15);
  EXPECT_EQ(stats_of(*store, workspace).totals.clicks, 15);
}

TEST_P(ClickStoreContract, EachTotalGrowsAloneAndIsReadInAnyOrder) {
  std::vector<LinkId> links;
  for (std::uint64_t id = 16'000; id <= 16'600; ++id) links.push_back(LinkId{id});
  std::ranges::shuffle(links, random);
  std::vector<ClickTotals> expected(links.size());
  for (int round = 0; round < 14; ++round) {
    now += Seconds(1);
    ClickBatch batch;
    for (int i = 0; i < 300; ++i) {
      const std::size_t place = random() % links.size();
      const std::uint64_t weight = std::uint64_t{1} << (random() % 24);
      expected[place].add(batch.clicks.emplace_back(LinkRef{links[place], first_workspace, default_domain},
                                                    now, weight, Visitor{}, random() % 3 == 0));
    }
    fold(batch);
    if (round == 2) {
      must(store->erase({links.front()}, now));
      expected.front() = {};
    }
    must(store->refresh_totals());
    ASSERT_EQ(must(store->totals(links)), expected) << round;
  }
  EXPECT_EQ(must(store->totals({links.back(), LinkId{1}, links.back()})),
            (std::vector{expected.back(), ClickTotals(), expected.back()}));
}

TEST_P(ClickStoreContract, PagesGiveEveryClickOnceNewestFirst) {
  // Many share a millisecond, lie on both sides of midnight, and are repacked between pages.
  const Instant midnight = day_of(now);
  for (const Instant first : std::vector(12, midnight - Milliseconds(50))) fold(clicks_on(one, 100, first));
  fold(clicks_on(one, 1500, midnight + Seconds(1), Milliseconds(0)));
  fold(clicks_on(other, 100, midnight));

  const auto whole = must(store->raw_clicks({Scope::of(one), all_time, "", 5000})).items;
  ASSERT_EQ(whole.size(), 2700);
  EXPECT_TRUE(std::ranges::is_sorted(whole, std::greater(), &DecodedClick::at));
  EXPECT_EQ(every_page({Scope::of(one), all_time, "", 270}, [&] { must(store->tidy({}, now)); }), whole);
  EXPECT_EQ(
      every_page({Scope::of(one), {midnight - Milliseconds(1), midnight + Milliseconds(1)}, "", 5}).size(),
      24);
  EXPECT_EQ(must(store->raw_clicks({Scope::of(one), all_time, "9999999999999.4000000000", 1})).items.front(),
            whole.front());
  EXPECT_TRUE(
      contains(error_of(store->raw_clicks({Scope::of(one), all_time, "nonsense"}).wait()).message, "cursor"));
}

TEST_P(ClickStoreContract, ErasingLeavesNoTraceOfALinkAndKeepsTheOthers) {
  for (const int age : {0, 1, 40, 400}) {
    fold(clicks_on(one, 5000, now - Days(age) - Hours(1)));
    fold(clicks_on(other, 30, now - Days(age) - Hours(1)));
  }
  tidy_up(*store, now);
  const Shipment on_its_way = shipment_of(clicks_on(one, 7, now - Seconds(1)));
  must(store->erase({one.id}, now));
  must(store->fold(on_its_way));

  EXPECT_EQ(total_of(one), 0);
  EXPECT_EQ(stats_of(*store, Scope::of(one)).totals, ClickTotals());
  EXPECT_TRUE(every_page({Scope::of(one), all_time}).empty());
  const Stats left = stats_of(*store, workspace);
  EXPECT_EQ(left.totals.clicks, 120);
  EXPECT_EQ(left.unique_visitors, 120);
  EXPECT_EQ(share_of(left, Trait::country, "JP"), 40);
  EXPECT_EQ(must(store->top(workspace, all_time, 10, {})), (std::vector<Share<LinkId>>{{other.id, 120}}));

  fold(clicks_on(one, 3, now + Seconds(1)));
  tidy_up(*store, now);
  EXPECT_EQ(total_of(one), 3);
  EXPECT_EQ(stats_of(*store, Scope::of(one)).totals.clicks, 3);
}

TEST_P(ClickStoreContract, AMovedLinksClicksStayWithTheWorkspaceThatHadItAtEveryGrain) {
  const Retention retention{Days(1), Days(2), Days(3), Days(100)};
  const LinkRef moved{one.id, WorkspaceId{2}, one.domain};
  fold(clicks_on(one, 3, now));
  fold(clicks_on(moved, 2, now + Seconds(1)));
  for (int days = 0; days <= 4; ++days) {
    tidy_up(*store, day_of(now) + Days(days), retention);
    EXPECT_EQ(stats_of(*store, workspace).totals.clicks, 3) << days;
    EXPECT_EQ(stats_of(*store, Scope::of(moved)).totals.clicks, 2) << days;
    EXPECT_EQ(must(store->top({moved.workspace}, all_time, 10, {})),
              (std::vector<Share<LinkId>>{{one.id, 2}}))
        << days;
    EXPECT_EQ(total_of(one), 5) << days;
  }
}

TEST_P(ClickStoreContract, EachGrainLastsItsTimeAndTotalsForEver) {
  const Retention retention{Days(1), Days(2), Days(3), Days(4)};
  fold(clicks_on(one, 100, now + Minutes(7), Milliseconds(500)));
  const auto grain_after = [&](int days) {
    tidy_up(*store, day_of(now) + Days(days), retention);
    const Stats stats = stats_of(*store, Scope::of(one));
    EXPECT_EQ(stats.unique_visitors, stats.totals.clicks);
    return stats.totals.clicks == 100 ? stats.grain : Grain::gone;
  };
  const auto clicks_in_minute = [&](Instant start) {
    return stats_of(*store, workspace, {start, start + Minutes(1)}).totals.clicks;
  };

  EXPECT_EQ(grain_after(1), Grain::raw);
  EXPECT_EQ(every_page({Scope::of(one), all_time}).size(), 100);
  EXPECT_EQ(grain_after(2), Grain::minute);
  EXPECT_TRUE(every_page({Scope::of(one), all_time}).empty());
  EXPECT_EQ(clicks_in_minute(now + Minutes(7)), 100);
  EXPECT_EQ(grain_after(3), Grain::quarter_hour);
  EXPECT_EQ(clicks_in_minute(now), 100);
  EXPECT_EQ(grain_after(4), Grain::day);
  EXPECT_EQ(clicks_in_minute(day_of(now) + Hours(12)), 100);
  EXPECT_EQ(stats_of(*store, workspace, {now, now + Hours(1)}).grain, Grain::day);
  EXPECT_EQ(grain_after(5), Grain::gone);
  EXPECT_EQ(total_of(one), 100);
}

TEST_P(ClickStoreContract, EstimatesVisitorsExactlyAsASketchDoes) {
  ClickBatch batch = clicks_on(one, 3000, now);
  VisitorSketch all;
  for (const std::size_t size : {100, 4100}) {
    VisitorSketch& sketch = batch.sketches.emplace_back(one, now).visitors;
    for (std::size_t i = 0; i < size; ++i) sketch.add(static_cast<Visitor>(random()));
    all.merge(sketch);
  }
  for (const Click& click : batch.clicks) all.add(click.visitor);
  batch.clicks.front().weight = 10'000;
  fold(batch);
  for (const int days : {0, 1, 400}) {
    tidy_up(*store, now + Days(days));
    EXPECT_EQ(stats_of(*store, Scope::of(one)).unique_visitors, all.count()) << days;
  }
}

TEST_P(ClickStoreContract, ALateClickLandsInItsOwnWindowAndATagMayHaveManyLinks) {
  Scope tag{first_workspace, {}, std::vector<LinkId>(30'000)};
  for (std::uint64_t id = 0; LinkId & link : *tag.links) link = LinkId{++id * 3};
  const std::vector<Instant> buckets{now, now + Minutes(1)};
  for (const std::uint64_t count : {10, 20}) {
    fold(clicks_on(one, 10, now));
    fold(clicks_on(other, 5, now));
    for (int pass = 0; pass < 2; ++pass) {
      EXPECT_EQ(must(store->stats({tag, {now, now + Days(5)}, buckets})).series,
                (std::vector<ClickTotals>{{count}, {0}}));
      EXPECT_EQ(total_of(one), count);
      tidy_up(*store, now + Days(2));
    }
  }
}

TEST_P(ClickStoreContract, MadeUpReferrersAreAddedUpAndHideNoRealOne) {
  ClickBatch batch = clicks_on(one, 6000, now);
  for (std::size_t i = 0; i < batch.clicks.size(); ++i)
    batch.clicks[i].traits[Trait::referrer] =
        batch.labels.of(i % 100 == 0 ? "real.example" : std::to_string(i));
  fold(batch);
  for (const int days : {0, 40}) {
    tidy_up(*store, now + Days(days));
    for (const Scope& scope : {workspace, Scope::of(one)}) {
      const Stats stats = stats_of(*store, scope);
      const auto& referrers = stats.breakdowns[Trait::referrer];
      EXPECT_LE(referrers.size(), Stats::most_values + 1);
      EXPECT_EQ(share_of(stats, Trait::referrer, "real.example"), 60);
      EXPECT_EQ(share_of(stats, Trait::referrer, other_values) + 60 + referrers.size() - 2, 6000);
    }
  }
}

TEST_P(ClickStoreContract, AMisprintedCodeStandsOutOfAScan) {
  for (int round = 0; round < 20; ++round) {
    ClickBatch batch;
    batch.misses.push_back({default_domain, day_of(now), "sprnig", 2});
    batch.misses.push_back({DomainId{2}, day_of(now), "elsewhere", 9});
    for (int i = 0; i < 200; ++i)
      batch.misses.push_back({default_domain, day_of(now), std::to_string(random()), 1});
    fold(batch);
  }
  const MissedCodes missed = must(store->missed_codes(default_domain, {now, now + Seconds(1)}, 100'000));
  EXPECT_EQ(missed.visits, 4040);
  EXPECT_EQ(missed.codes.front(), (Share<std::string>{"sprnig", 40}));
  EXPECT_LE(missed.codes.size(), 2000);
  EXPECT_EQ(must(store->missed_codes(default_domain, {all_time.from, day_of(now)}, 10)).visits, 0);
  tidy_up(*store, now + Days(31));
  EXPECT_EQ(must(store->missed_codes(default_domain, all_time, 10)).visits, 0);
}

TEST_P(ClickStoreContract, TheFirstKeyOfADayHoldsUntilTheDayIsOver) {
  const SipKey first = random_sip_key();
  const SipKey second = random_sip_key();
  EXPECT_EQ(must(store->agree_on_key(day_of(now), first)), first);
  tidy_up(*store, now + Hours(14));
  EXPECT_EQ(must(store->agree_on_key(day_of(now), second)), first);
  tidy_up(*store, now + Hours(16));
  EXPECT_EQ(must(store->agree_on_key(day_of(now), second)), second);
}

INSTANTIATE_TEST_SUITE_P(Sqlite, ClickStoreContract, testing::Values(open_sqlite_clicks));
INSTANTIATE_TEST_SUITE_P(Postgres, ClickStoreContract, testing::Values(open_postgres_clicks));
INSTANTIATE_TEST_SUITE_P(ClickHouse, ClickStoreContract, testing::Values(open_clickhouse_clicks));

}  // namespace
}  // namespace linnet::test
