// What happens to rows of clicks: encoding, sampling, sketching and their file on disk.

#include <gtest/gtest.h>

#include <random>

#include "backends/sqlite/connection.hpp"
#include "base/bytes/compression.hpp"
#include "clicks/capture/sampler.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "clicks/stats/roll_up.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

std::vector<DecodedClick> spelt(const ClickBatch& batch) {
  std::vector<DecodedClick> clicks;
  clicks.reserve(batch.clicks.size());
  for (const Click& click : batch.clicks) clicks.push_back(decode_click(click, batch.labels));
  return clicks;
}

ClickBatch random_batch(std::mt19937_64& random) {
  ClickBatch batch;
  for (int i = 0; i < 200; ++i) {
    Click& click = batch.clicks.emplace_back(
        LinkRef{LinkId{random()}, static_cast<WorkspaceId>(random()), static_cast<DomainId>(random())},
        Instant(Milliseconds(random() >> 20)), random() % 9 + 1, static_cast<Visitor>(random()),
        random() % 2 == 0);
    for (const Trait trait : all_traits)
      click.traits[trait] = batch.labels.of(std::string(random() % 150, 'x'));
    click.gaps = static_cast<Gaps>(random() & gap::all);
  }
  batch.sketches.emplace_back(link_ref(1)).visitors.add(Visitor{7});
  batch.misses.push_back({default_domain, Day(Days(20'000)), "café", 3});
  return batch;
}

TEST(ClickBatch, ComesBackAsItWasOrNotAtAll) {
  std::mt19937_64 random(1);
  const ClickBatch batch = random_batch(random);
  const std::string bytes = batch.encode();
  ClickBatch read;
  read.labels.of("another label");
  for (std::size_t size = 0; size < bytes.size(); size += 17)
    ASSERT_FALSE(read.append(bytes.substr(0, size)));
  must(read.append(bytes));
  EXPECT_EQ(spelt(read), spelt(batch));
  EXPECT_EQ(read.misses, batch.misses);
  EXPECT_EQ(read.sketches.at(0).visitors.count(), 1);
}

TEST(ClickBatch, DamageUnderASoundChecksumIsRefusedOrHarmless) {
  std::mt19937_64 random(2);
  const std::string bytes = random_batch(random).encode();
  const Decompressed frame = must(decompress(bytes));
  for (int i = 0; i < 300; ++i) {
    std::string damaged = frame.bytes;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    ClickBatch read;
    const bool is_read = read.append(compress(damaged) + std::string(frame.rest)).has_value();
    ASSERT_EQ(spelt(read).size(), is_read ? 200 : 0);
  }
}

TEST(ClickBatch, SortsByLinkAndKeepsEveryClick) {
  std::mt19937_64 random(3);
  for (const std::uint64_t links : {1UL, 2UL, 50UL, 1UL << 40}) {
    ClickBatch batch = random_batch(random);
    for (Click& click : batch.clicks) click.link = link_ref(random() % links);
    std::vector<Click> expected = batch.clicks;
    std::ranges::sort(expected, {}, [](const Click& click) { return std::pair(click.link.id, click.at); });
    sort_by_link(batch);
    EXPECT_EQ(batch.clicks, expected);
  }
}

TEST(VarintReader, SkipsWhatItWouldRead) {
  std::mt19937_64 random(4);
  VarintWriter out;
  std::vector<std::size_t> ends{0};
  while (ends.size() < 100) {
    out.write(random() % 2 == 0 ? 0 : random() >> (random() % 64));
    ends.push_back(out.bytes().size());
  }
  for (std::size_t count = 0; count <= ends.size(); ++count) {
    VarintReader in(out.bytes());
    EXPECT_EQ(in.skip(count), out.bytes().substr(0, count < ends.size() ? ends[count] : 0));
    EXPECT_EQ(in.failed(), count == ends.size());
  }
}

TEST(VisitorSketch, IsExactWhileSmallAndThenWithinTwoPercent) {
  for (const std::size_t people : {0, 1, 4096, 4097, 10'000, 80'000, 400'000}) {
    std::mt19937 random(people);
    std::array<VisitorSketch, 2> parts;
    VisitorSketch whole;
    for (std::size_t i = 0; i < people; ++i) {
      const auto visitor = static_cast<Visitor>(random());
      whole.add(visitor);
      parts.at(i % 2).add(visitor);
      parts.at(i % 3 % 2).add(visitor);
    }
    VarintWriter out;
    parts[0].write(out);
    VarintReader in(out.bytes());
    parts[1].merge(VisitorSketch::read(in));
    EXPECT_EQ(parts[1].count(), whole.count());
    const auto exact = static_cast<double>(people);
    EXPECT_NEAR(static_cast<double>(whole.count()), exact,
                people <= VisitorSketch::most_exact ? 0 : exact * 0.02);
  }
}

class Sampling : public testing::Test {
 protected:
  /// In one second, from a new visitor each. Gives how many rows they took.
  std::size_t send(int count, const std::function<std::string(int)>& referrer) {
    ClickBatch batch;
    Sampler sampler(batch);
    for (int i = 0; i < count; ++i) {
      Click click{link_ref(1), scratch.clock.now() + Milliseconds(i * 1000L / count), 1,
                  static_cast<Visitor>(random())};
      click.traits[Trait::referrer] = batch.labels.of(referrer(i));
      click.traits[Trait::country] = batch.labels.of(random() % 4 == 0 ? "JP" : "US");
      from_japan += batch.labels.text(click.traits[Trait::country]) == "JP" ? 1 : 0;
      sampler.add(click);
    }
    sampler.add({link_ref(2), scratch.clock.now() + Milliseconds(999)});
    EXPECT_EQ(batch.clicks.back().link, link_ref(2));
    must(store->fold(shipment_of(batch)));
    return batch.clicks.size() - 1;
  }

  Scratch scratch;
  std::unique_ptr<ClickStore> store = open_sqlite_clicks(scratch);
  std::mt19937 random{1};
  double from_japan = 0;
};

TEST_F(Sampling, KeepsEveryRowUpToTenThousandASecond) {
  EXPECT_EQ(send(10'000, [](int) { return "t.co"; }), 10'000);
}

TEST_F(Sampling, MergesAViralLinksRowsAndChangesNoFigure) {
  EXPECT_LE(send(60'000, [](int i) { return std::to_string(i % 50); }), 10'200);
  for (const int days : {0, 40}) {
    tidy_up(*store, scratch.clock.now() + Days(days));
    const Stats stats = stats_of(*store, Scope::of(link_ref(1)));
    EXPECT_EQ(stats.totals.clicks, 60'000);
    EXPECT_EQ(share_of(stats, Trait::referrer, "7"), 1200);
    EXPECT_EQ(share_of(stats, Trait::country, "JP"), from_japan);
    EXPECT_NEAR(static_cast<double>(stats.unique_visitors), 60'000, 1200);
  }
}

TEST_F(Sampling, WithEveryClickUnlikeTotalsStayExactAndSharesWithinOnePercent) {
  EXPECT_LE(send(100'000, [](int i) { return std::to_string(i); }), 25'000);
  const Stats stats = stats_of(*store, Scope::of(link_ref(1)));
  EXPECT_EQ(stats.totals.clicks, 100'000);
  EXPECT_NEAR(static_cast<double>(share_of(stats, Trait::country, "JP")), from_japan, 1000);
}

TEST_F(Sampling, IsFlaggedFromTheFirstClickPastTenThousand) {
  send(10'000, [](int) { return "t.co"; });
  EXPECT_EQ(stats_of(*store, {first_workspace}).gaps.sampled, 0);
  send(30'000, [](int) { return "t.co"; });
  // A link is only watched once it has had 64 clicks in the second.
  EXPECT_EQ(stats_of(*store, {first_workspace}).gaps.sampled, 20'000 - 64);
}

TEST(LinkRanking, AddsUpListsWhateverTheirIds) {
  const LinkId far{std::uint64_t{1} << 50};
  LinkRanking ranking;
  for (std::uint64_t list = 1; list <= 3; ++list) {
    LinkCounts counts;
    counts.add(LinkId{list}, 5);
    counts.add(LinkId{8193}, 1);
    counts.add(LinkId{8193}, 1);
    counts.add(far, list * 2);
    ranking.add(counts.bytes());
  }
  using Top = std::vector<Share<LinkId>>;
  EXPECT_EQ(ranking.top(3, std::nullopt), (Top{{far, 12}, {LinkId{8193}, 6}, {LinkId{1}, 5}}));
  EXPECT_EQ(ranking.top(3, std::vector{LinkId{2}, LinkId{4}}), (Top{{LinkId{2}, 5}}));
}

TEST(ClicksByLink, GivesEachLinksSumInAnyOrderOfAsking) {
  std::mt19937 random(5);
  std::vector<std::uint64_t> expected(3000);
  std::vector<std::string> lists;
  for (int list = 0; list < 3; ++list) {
    LinkCounts counts;
    for (std::uint64_t link = 10; link < 2900; link += 1 + random() % 9) {
      counts.add(LinkId{link}, link);
      expected[link] += link;
    }
    lists.emplace_back(counts.bytes());
  }
  ClicksByLink clicks(lists);
  for (std::uint64_t link = 0; link < expected.size(); ++link)
    ASSERT_EQ(clicks.of(LinkId{link}), expected[link]) << link;
  for (int i = 0; i < 5000; ++i) {
    const std::uint64_t link = random() % expected.size();
    ASSERT_EQ(clicks.of(LinkId{link}), expected[link]) << link;
  }
  EXPECT_EQ(ClicksByLink({}).of(LinkId{1}), 0);
}

class ClickFile : public testing::Test {
 protected:
  void fold_clicks(const LinkRef& link, int count, std::string_view referrer) {
    ClickBatch batch;
    for (int i = 0; i < count; ++i) {
      batch.clicks.emplace_back(link, now + Milliseconds(i), 1, static_cast<Visitor>(random()))
          .traits[Trait::referrer] = batch.labels.of(referrer);
    }
    must(store->fold(shipment_of(batch)));
  }

  [[nodiscard]] std::string bytes_on_disk() const {
    std::ostringstream bytes;
    for (const char* name : {"clicks.db", "clicks.db-wal"})
      bytes << std::ifstream(scratch.path(name)).rdbuf();
    return bytes.str();
  }

  Scratch scratch;
  std::unique_ptr<ClickStore> store = open_sqlite_clicks(scratch);
  Instant now = scratch.clock.now();
  std::mt19937 random{1};
};

TEST_F(ClickFile, ShrinksAsClicksAge) {
  fold_clicks(link_ref(1), 100'000, "t.co");
  const std::size_t raw = bytes_on_disk().size();
  tidy_up(*store, now + Days(31));
  EXPECT_LT(bytes_on_disk().size(), raw / 3);
}

TEST_F(ClickFile, KeepsNothingOfADestroyedKey) {
  const SipKey key = must(store->agree_on_key(day_of(now), random_sip_key()));
  const std::string bytes(key.begin(), key.end());
  EXPECT_TRUE(contains(bytes_on_disk(), bytes));
  tidy_up(*store, now + Days(1) + Minutes(2));
  EXPECT_FALSE(contains(bytes_on_disk(), bytes));
}

TEST_F(ClickFile, KeepsNothingOfErasedClicks) {
  fold_clicks(link_ref(1), 1, "private.example");
  fold_clicks(link_ref(2), 1, "t.co");
  EXPECT_TRUE(contains(bytes_on_disk(), "private.example"));
  must(store->erase({LinkId{1}}, now));
  EXPECT_FALSE(contains(bytes_on_disk(), "private.example"));
}

TEST_F(ClickFile, FinishesAnErasureThatACrashCutShort) {
  for (int i = 0; i < 10; ++i) fold_clicks(link_ref(1 + i % 2), 10, "t.co");
  sqlite::FileConnection(scratch.path("clicks.db")).execute("INSERT INTO erasures VALUES (1, 0, 10)");
  tidy_up(*store, now + Days(1));
  EXPECT_EQ(must(store->top({first_workspace}, all_time, 5, {})),
            (std::vector<Share<LinkId>>{{LinkId{2}, 50}}));
}

TEST_F(ClickFile, PacksManySmallFoldsIntoFewSegments) {
  const auto segments = [&] {
    return sqlite::FileConnection(scratch.path("clicks.db")).single<int>("SELECT count(*) FROM segments");
  };
  for (int i = 0; i < 300; ++i) {
    fold_clicks(link_ref(1), 3, "t.co");
    tidy_up(*store, now += Seconds(1));
    ASSERT_LE(segments(), 25);
  }
  tidy_up(*store, now + Days(1));
  EXPECT_EQ(segments(), 1);
  EXPECT_EQ(stats_of(*store, {first_workspace}).totals.clicks, 900);
}

}  // namespace
}  // namespace linnet::test
