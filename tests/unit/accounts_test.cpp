#include <gtest/gtest.h>

#include "accounts/accounts.hpp"
#include "accounts/people.hpp"
#include "base/async/thread_pool.hpp"
#include "base/crypto/passwords.hpp"
#include "support/links.hpp"
#include "webhooks/webhook_rules.hpp"

namespace linnet::test {
namespace {

TEST(Accounts, TwoNodesChangesAreAllKeptAndEachSeesTheOthers) {
  Scratch scratch;
  const auto stores =
      must(sqlite::open_main_stores({scratch.path("links.db")}, scratch.log, scratch.metrics));
  const std::array nodes{must(Accounts::open(*stores.accounts)), must(Accounts::open(*stores.accounts))};
  std::vector<Future<Result<>>> attempts;
  attempts.reserve(20);
  for (int i = 0; i < 20; ++i) {
    attempts.push_back(nodes.at(i % 2)->revise(admin, scratch.clock.now(), [i](Revision& revision) {
      const auto made = create_workspace(revision, std::to_string(i / 2));
      return made ? Result<>() : made.error();
    }));
  }
  EXPECT_EQ(std::ranges::count_if(attempts, [](auto& attempt) { return attempt.wait().has_value(); }), 10);
  EXPECT_EQ(must(Accounts::open(*stores.accounts))->directory()->owned_by<Workspace>(first_workspace).size(),
            11);
  EXPECT_EQ(must(stores.links->audit({first_workspace})).size(), 10);
}

TEST(Accounts, ARefreshThatThrowsIsAnOutageThatEnds) {
  struct BuggyStore final : AccountStore {
    explicit BuggyStore(AccountStore& store) : real(store) {}
    Future<Result<StoredAccounts>> load() override { return real.load(); }
    Future<Result<std::uint64_t>> version() override {
      if (std::exchange(is_buggy, false)) throw std::logic_error("A bug.");
      return real.version();
    }
    Future<Result<bool>> commit(StoredAccounts changes, std::vector<AuditEntry> entries) override {
      return real.commit(std::move(changes), std::move(entries));
    }
    AccountStore& real;
    bool is_buggy = true;
  };
  Scratch scratch;
  const auto stores =
      must(sqlite::open_main_stores({scratch.path("links.db")}, scratch.log, scratch.metrics));
  BuggyStore store(*stores.accounts);
  const auto accounts = must(Accounts::open(store));
  // The refresh goes on where it began, so it has ended once this thread has.
  ThreadPool thread("test", 1);
  const auto catch_up = [&] { return run_on(thread, [&] { return accounts->catch_up(); }).wait().wait(); };
  EXPECT_EQ(error_of(catch_up()).code, ErrorCode::unavailable);
  EXPECT_EQ(scratch.metric("linnet_background_failures_total"), 1);
  EXPECT_TRUE(catch_up());
}

TEST(Passwords, WrongGuessesAreThrottledByNetworkForAMinute) {
  Scratch scratch;
  Passwords passwords(scratch.clock);
  const std::string hash = must(passwords.hash("caf\u00e9"));
  EXPECT_TRUE(hash.starts_with("$argon2id$"));
  const auto check = [&](const char* address, const char* password) {
    return passwords.check({"link", {must(IpAddress::parse(address))}, hash, password});
  };
  EXPECT_TRUE(must(check("2001:db8::1", "cafe\u0301")));

  std::vector<Future<Result<bool>>> guesses;
  guesses.reserve(20);
  for (int i = 0; i < 20; ++i) guesses.push_back(check("2001:db8::1", "wrong"));
  EXPECT_EQ(std::ranges::count_if(guesses, [](auto& guess) { return guess.wait().has_value(); }), 5);
  EXPECT_EQ(error_of(check("2001:db8::2", "cafe\u0301").wait()).code, ErrorCode::rate_limited);
  EXPECT_TRUE(must(check("2001:db8:1::1", "caf\u00e9")));
  scratch.clock.advance(Seconds(60));
  EXPECT_TRUE(must(check("2001:db8::1", "caf\u00e9")));
}

TEST(Webhooks, BackOffDoublesUpToAnHourAndThenGivesUp) {
  EXPECT_EQ(back_off(1), Seconds(1));
  EXPECT_EQ(back_off(5), Seconds(16));
  EXPECT_EQ(back_off(19), Seconds(3600));
  EXPECT_EQ(back_off(20), std::nullopt);
}

TEST(IpAddress, IsPublicOnlyIfNoSpellingLeadsInside) {
  for (const char* text : {"0.0.0.0", "127.0.0.2", "10.1.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1",
                           "255.255.255.255", "::", "::1", "::ffff:192.168.0.1", "64:ff9b::10.0.0.1",
                           "2002:a00:1::", "fd00::1", "fe80::1", "ff02::1"}) {
    EXPECT_FALSE(must(IpAddress::parse(text)).is_public()) << text;
  }
  for (const char* text : {"133.11.0.1", "2001:638::1", "64:ff9b::133.11.0.1"})
    EXPECT_TRUE(must(IpAddress::parse(text)).is_public()) << text;
}

}  // namespace
}  // namespace linnet::test
