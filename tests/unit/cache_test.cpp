#include <gtest/gtest.h>

#include <map>
#include <random>

#include "base/crypto/crypto.hpp"
#include "resolve/bloom_filter.hpp"
#include "resolve/link_cache.hpp"
#include "resolve/redirect_policy.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

void put(LinkCache& cache, const std::string& key, const std::string& target = std::string(100, 't')) {
  cache.insert({default_domain, key, {.code = key, .target = target}, 1, Instant()});
}

bool hit(const LinkCache& cache, const std::string& key) {
  const CacheEntry* const entry = cache.find(default_domain, key);
  if (entry != nullptr) entry->note_hit();
  return entry != nullptr;
}

TEST(LinkCache, AgreesWithAMapAndStaysWithinItsBytes) {
  for (const std::size_t limit : {std::size_t{0}, std::size_t{200'000}, std::size_t{64} << 20}) {
    LinkCache cache(limit);
    std::map<std::string, std::string> model;
    std::mt19937 random(1);
    for (int step = 0; step < 30'000; ++step) {
      const std::string key = std::to_string(random() % 3000);
      if (const auto choice = random() % 4; choice == 0) {
        cache.erase(default_domain, key);
        model.erase(key);
      } else if (choice == 1) {
        put(cache, key,
            model[key] = std::to_string(step) + std::string(random() % 100 == 0 ? 16'000 : 90, 't'));
      } else if (hit(cache, key)) {
        ASSERT_EQ(cache.find(default_domain, key)->destination().target, model.at(key));
      } else if (limit > 200'000) {
        ASSERT_FALSE(model.contains(key));
      }
      ASSERT_TRUE(limit == 0 ? cache.size() == 0 : cache.bytes() <= limit);
    }
  }
}

TEST(LinkCache, AScanDoesNotPushOutPopularLinks) {
  LinkCache cache(std::size_t{1} << 20);
  for (int i = 0; i < 1000; ++i) {
    put(cache, fmt::format("popular{}", i));
    hit(cache, fmt::format("popular{}", i));
  }
  for (int i = 0; i < 100'000; ++i) put(cache, fmt::format("scanned{}", i));
  for (int i = 0; i < 1000; ++i) ASSERT_TRUE(hit(cache, fmt::format("popular{}", i))) << i;
  EXPECT_FALSE(hit(cache, "scanned0"));
}

TEST(LinkCache, ReadersSeeOnlyWholeEntriesWhileItChurns) {
  LinkCache cache(200'000);
  std::atomic<int> hits = 0;
  std::atomic<int> torn = 0;
  const auto read = [&](const std::stop_token& stop) {
    Epochs::Reader& reader = cache.epochs().add_reader();
    for (unsigned i = 0; !stop.stop_requested(); ++i) {
      const std::string key = std::to_string(i % 5000);
      const Epochs::Pin pin = cache.epochs().pin(reader);
      cache.prefetch(std::array{cache.hash_of(default_domain, key), cache.hash_of(default_domain, "none")});
      if (const CacheEntry* const entry = cache.find(default_domain, key)) {
        ++(entry->destination().target == key + std::string(100, 't') ? hits : torn);
      }
    }
  };
  const std::jthread first(read);
  const std::jthread second(read);
  for (int i = 0; i < 50'000 || hits < 1000; ++i) {
    put(cache, std::to_string(i % 5000), std::to_string(i % 5000) + std::string(100, 't'));
    if (i % 10'000 == 0) cache.clear();
  }
  EXPECT_EQ(torn, 0);
}

TEST(BloomFilter, ForgetsNothingAndErrsUnderOnePercentAsItGrows) {
  BloomFilter filter(std::size_t{64} << 20);
  constexpr int added = 330'000;
  const auto hash = [](int number) { return quick_hash(std::to_string(number)); };
  for (int i = 0; i < added; ++i) ASSERT_TRUE(filter.add(hash(i)));
  for (int i = 0; i < added; i += 7) ASSERT_TRUE(filter.may_contain(hash(i)));
  int wrong = 0;
  for (int i = 1; i <= 50'000; ++i) wrong += filter.may_contain(hash(-i)) ? 1 : 0;
  EXPECT_LT(wrong, 500);
  EXPECT_FALSE(BloomFilter(1000).add(1));
}

TEST(RedirectPolicy, NoCacheOutlivesTheLink) {
  const Instant now = ManualClock().now();
  const auto control = [&](const RedirectPolicy& policy, RedirectType type, Instant expiry) {
    RedirectPolicy::Buffer buffer{};
    return std::string(policy.cache_control({.lifecycle = {expiry}, .redirect_type = type}, now, buffer));
  };
  const RedirectPolicy cdn{.cdn_time = Seconds(60)};
  EXPECT_EQ(control({}, RedirectType::temporary_redirect, Lifecycle::never), "");
  EXPECT_EQ(control({}, RedirectType::moved_permanently, Lifecycle::never), "public, max-age=300");
  EXPECT_EQ(control({}, RedirectType::permanent_redirect, now + Milliseconds(9999)), "public, max-age=9");
  EXPECT_EQ(control(cdn, RedirectType::found, Lifecycle::never),
            "public, max-age=0, s-maxage=60, stale-while-revalidate=60");
  EXPECT_EQ(control(cdn, RedirectType::moved_permanently, now + Seconds(70)),
            "public, max-age=70, s-maxage=60, stale-while-revalidate=10");
}

}  // namespace
}  // namespace linnet::test
