#include "clicks/capture/batch_builder.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/clicks.hpp"

namespace linnet::test {
namespace {

class Flood : public testing::Test {
 protected:
  Scratch scratch;
  std::unique_ptr<ClickStore> store = open_sqlite_clicks(scratch);
  VisitorKeys keys{*store};
  BatchBuilder builder{{std::make_shared<AgentRules>(AgentRules::load())}, keys};
  const Instant now = scratch.clock.now();
};

TEST_F(Flood, OfUserAgentsCostsNamesButPassesNoBotAsAPerson) {
  for (int i = 0; i < 5000; ++i) builder.add({link_ref(1), now, {}, std::to_string(i)});
  builder.add({link_ref(1), now, {}, "Mediapartners-Google"});
  const DecodedClick last = decode_click(builder.batch().clicks.back(), builder.batch().labels);
  EXPECT_EQ(last.traits[Trait::browser], other_values);
  EXPECT_TRUE(last.is_bot);

  builder.start_batch();
  builder.add({link_ref(1), now, {}, "Firefox/130.0"});
  EXPECT_EQ(decode_click(builder.batch().clicks.back(), builder.batch().labels).traits[Trait::browser],
            "Firefox");
}

TEST_F(Flood, OfReferrersIsForgotten) {
  for (int batch = 0; batch < 10; ++batch) {
    for (int i = 0; i < 6000; ++i)
      builder.add(
          {link_ref(1), now + Seconds(batch), {}, "", fmt::format("http://a{}-{}.example", batch, i)});
    builder.start_batch();
    ASSERT_LT(builder.batch().labels.size(), 25'000);
  }
}

TEST_F(Flood, OfUnknownCodesHidesOnlyAMisprintsFirstVisit) {
  for (int batch = 0; batch < 5; ++batch) {
    for (int i = 0; i < 1000; ++i)
      builder.add(
          {.link = {.domain = default_domain}, .at = now, .missed_code = std::to_string(batch * 1000 + i)});
    builder.add({.link = {.domain = default_domain}, .at = now, .missed_code = "sprnig"});
    EXPECT_LE(builder.batch().misses.size(), 401);
    must(store->fold(shipment_of(builder.batch())));
    builder.start_batch();
  }
  const MissedCodes missed = must(store->missed_codes(default_domain, all_time, 1));
  EXPECT_EQ(missed.visits, 5005);
  EXPECT_EQ(missed.codes.at(0), (Share<std::string>{"sprnig", 4}));
}

TEST(Countries, AnswerTheSameWhateverWasAskedBefore) {
  const Countries fresh = must(Countries::open(COUNTRY_DATABASE));
  Countries used = fresh;
  std::set<std::string> seen;
  // Four addresses in each of some hundred /16s, in a range that is finely divided and in one that is not.
  for (const std::uint32_t first : {0xc100'0000U, 0x1200'0000U}) {
    for (std::uint32_t i = 0; i < 800; ++i) {
      const IpAddress address = IpAddress::from_v4(first + i * 0x4001);
      ASSERT_EQ(used.of(address), Countries(fresh).of(address)) << i;
      seen.emplace(used.of(address));
    }
  }
  EXPECT_GT(seen.size(), 10);
}

TEST(Countries, TellApartNetworksThatShareTheirMiddleBytes) {
  const Countries fresh = must(Countries::open(COUNTRY_DATABASE));
  Countries used = fresh;
  for (std::uint32_t middle = 0; middle < 0x1'0000; middle += 0x71f) {
    for (const std::uint32_t first : {45U, 103U, 185U, 193U, 45U}) {
      for (const std::uint32_t last : {1U, 200U}) {
        const IpAddress address = IpAddress::from_v4(first << 24 | middle << 8 | last);
        ASSERT_EQ(used.of(address), Countries(fresh).of(address)) << address.to_host();
      }
    }
  }
}

}  // namespace
}  // namespace linnet::test
