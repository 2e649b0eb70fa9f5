#include "links/link_service.hpp"

#include <gtest/gtest.h>

#include <set>

#include "links/codes/reserved_codes.hpp"
#include "support/faulty_store.hpp"
#include "support/links.hpp"

namespace linnet::test {
namespace {

constexpr Caller member{CallerId{2}, first_workspace, false};
constexpr Caller stranger{CallerId{3}, WorkspaceId{2}, false};

struct Service {
  explicit Service(const CodeFormat& format = {}) : real(open_sqlite(scratch, format)) {}

  static CreateCall call_for(const LinkRequest& request, const Caller& caller = admin,
                             const std::string& key = "") {
    return {caller, {}, key, {{request, "fingerprint"}}};
  }
  static LinkRequest request(const std::optional<std::string>& alias = std::nullopt) {
    return {.alias = alias, .details = LinkDetails().set_target("https://example.com/")};
  }
  Result<Created> create(const CreateCall& call) {
    const auto answers = links.create(call).wait();
    return answers ? answers->front() : answers.error();
  }
  Result<Created> create(const std::optional<std::string>& alias = std::nullopt,
                         const Caller& caller = admin) {
    return create(call_for(request(alias), caller));
  }
  Result<Link> set_state(const Caller& caller, LinkState state) {
    return links.edit({.code = "link"}, {.caller = caller, .state = state}).wait();
  }

  Scratch scratch;
  std::unique_ptr<LinkStore> real;
  FaultyStore store{*real};
  Passwords passwords{scratch.clock};
  LinkService links{
      store,         store,          {}, {[](const Change&) { return ready(Done{}); }}, passwords,
      scratch.clock, scratch.metrics};
};

TEST(LinkService, SkipsAGeneratedCodeThatAnAliasHas) {
  Service service;
  const auto first = static_cast<std::uint64_t>(must(service.create()).link.id);
  const std::string next = CounterCodes(service.real->code_scheme()).code_of(LinkId{first + 2}).text();
  EXPECT_EQ(must(service.create(next)).link.id, LinkId{first + 1});
  EXPECT_EQ(must(service.create()).link.id, LinkId{first + 3});
}

TEST(LinkService, UsesEveryCodeButTheReservedOnesAndThenSaysSo) {
  Service service({.length = 2, .letter_case = LetterCase::ignored});
  std::set<std::string> codes;
  Result<Created> created = service.create();
  for (; created; created = service.create()) {
    const std::string& code = created->link.code.text();
    ASSERT_TRUE(codes.insert(code).second && !is_reserved_word(code)) << code;
  }
  EXPECT_GT(codes.size(), 1000);
  EXPECT_TRUE(contains(created.error().message, "Every code"));
  EXPECT_TRUE(service.create("an-alias"));
}

TEST(LinkService, SnowflakeCodesStayUniqueWhenTheClockStandsOrGoesBack) {
  Service service({.generator = Generator::snowflake});
  CreateCall call = Service::call_for(Service::request());
  call.items.resize(1000, call.items.front());
  std::set<std::string> codes;
  for (const int step : {1, -1, 0}) {
    for (const auto& created : must(service.links.create(call))) codes.insert(must(created).link.code.text());
    service.scratch.clock.advance(Milliseconds(step));
  }
  EXPECT_EQ(codes.size(), 3000);
  EXPECT_TRUE(service.links.get(admin, {.code = *codes.begin()}).wait());
}

TEST(LinkService, AFailedLeaseIsTriedAgain) {
  Service service;
  service.store.is_down = true;
  EXPECT_EQ(error_of(service.create()).code, ErrorCode::unavailable);
  service.store.is_down = false;
  EXPECT_TRUE(service.create());
}

TEST(LinkService, ALeaseThatThrowsIsReportedAndTriedAgain) {
  Service service;
  service.store.is_buggy = true;
  EXPECT_EQ(error_of(service.create()).code, ErrorCode::unavailable);
  EXPECT_EQ(service.scratch.metric("linnet_background_failures_total"), 1);
  service.store.is_buggy = false;
  EXPECT_TRUE(service.create());
}

TEST(LinkService, TheCounterStepsWhenTheTimeOfDayJumpsAhead) {
  Service service;
  const auto next_id = [&] { return static_cast<std::uint64_t>(must(service.create()).link.id); };
  const std::uint64_t first = next_id();
  EXPECT_EQ(next_id(), first + 1);
  service.scratch.clock.advance(std::chrono::hours(1));
  const std::uint64_t stepped = next_id();
  EXPECT_GT(stepped, first + 400'000'000);
  EXPECT_EQ(next_id(), stepped + 1);
}

TEST(LinkService, OnlyAdminsTakeReservedWordsAndNobodyTakesARoute) {
  Service service;
  EXPECT_EQ(error_of(service.create("Tesla", member)).code, ErrorCode::reserved_alias);
  EXPECT_TRUE(service.create("Tesla", admin));
  for (const char* route : {"api/x", "metricſ"})
    EXPECT_EQ(error_of(service.create(route, admin)).code, ErrorCode::reserved_alias);
}

TEST(LinkService, OnlyAdminsSetOrLiftABan) {
  Service service;
  must(service.create("link"));
  EXPECT_TRUE(service.set_state(member, LinkState::disabled));
  EXPECT_EQ(error_of(service.set_state(member, LinkState::quarantined)).code, ErrorCode::forbidden);
  EXPECT_TRUE(service.set_state(admin, LinkState::banned));
  EXPECT_EQ(error_of(service.set_state(member, LinkState::active)).code, ErrorCode::forbidden);
  must(service.links.remove(member, {.code = "link"}));
  EXPECT_EQ(must(service.links.restore(member, {.code = "link"})).lifecycle.state, LinkState::banned);
}

TEST(LinkService, AnotherWorkspacesLinkIsNotFound) {
  Service service;
  must(service.create("link"));
  EXPECT_EQ(error_of(service.links.get(stranger, {.code = "link"}).wait()).code, ErrorCode::not_found);
  EXPECT_EQ(error_of(service.links.remove(stranger, {.code = "link"}).wait()).code, ErrorCode::not_found);
  EXPECT_TRUE(must(service.links.list(stranger, {})).items.empty());
}

TEST(LinkService, ARepeatGetsItsFirstAnswerThoughItWouldNowBeRefused) {
  Service service;
  LinkRequest request = Service::request();
  request.details.set(&Lifecycle::expires_at, service.scratch.clock.now() + Seconds(1));
  const Link first = must(service.create(Service::call_for(request, admin, "key"))).link;
  service.scratch.clock.advance(Seconds(2));
  EXPECT_EQ(must(service.create(Service::call_for(request, admin, "key"))).link, first);
  EXPECT_TRUE(contains(error_of(service.create(Service::call_for(request, admin, "other"))).message, "past"));
}

}  // namespace
}  // namespace linnet::test
