
#include <gtest/gtest.h>

#include <set>

#include "links/codes/reserved_codes.hpp"
#include "listing/link_lister.hpp"
#include "support/faulty_store.hpp"
#include "support/links.hpp"
#include "usecases/links/create_links.hpp"
#include "usecases/links/edit_links.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/links/list_links.hpp"

namespace linnet::test {
namespace {

constexpr Caller member{CallerId{2}, first_workspace, false};
constexpr Caller stranger{CallerId{3}, WorkspaceId{2}, false};

/// The use cases for links, on a real store whose reads can be made to fail.
struct Service {
  explicit Service(const CodeFormat& format = {})
      : stores(must(
            sqlite::open_main_stores({scratch.path("links.db"), format}, scratch.log, scratch.metrics))) {
    must(stems.step());
  }

  [[nodiscard]] CallContext as(const Caller& caller) const {
    return {caller, accounts->directory(), scratch.clock.now(), {must(WebUrl::parse("https://sho.rt/"))}};
  }
  static CreateOrder order_for(const LinkRequest& request, const std::string& key = "") {
    return {.items = {request},
            .idempotency_key = key,
            .fingerprints = std::vector<std::string>(key.empty() ? 0 : 1, "fingerprint")};
  }
  static LinkRequest request(const std::optional<std::string>& alias = std::nullopt) {
    return {.alias = alias, .details = LinkDetails().set_target("https://example.com/")};
  }

  Result<Created> create(const CreateOrder& order, const Caller& caller = admin) {
    const auto answers = creates.create(as(caller), order).wait();
    return answers ? answers->front() : answers.error();
  }
  Result<Created> create(const std::optional<std::string>& alias = std::nullopt,
                         const Caller& caller = admin) {
    return create(order_for(request(alias)), caller);
  }
  Result<Link> set_state(const Caller& caller, LinkState state) {
    return edits.edit(as(caller), {.code = "link"}, {.state = state}).wait();
  }

  Scratch scratch;
  sql::MainStores stores;
  LinkStore* real = stores.links.get();
  FaultyStore store{*real};
  std::unique_ptr<ClickStore> clicks =
      must(sqlite::open_click_store(scratch.path("clicks.db"), scratch.log, scratch.metrics));
  std::unique_ptr<Accounts> accounts = must(Accounts::open(*stores.accounts));
  std::unique_ptr<ListFiles> files = must(ListFiles::open({}, scratch.log));
  Limiter limiter{{}, {}, nullptr, scratch.metrics};
  Challenges challenges{"secret", limiter};
  StemSurvey stems{*real, *real, *real, *stores.moderation, scratch.clock, scratch.log};
  SafetyChecker safety{{*accounts, *files, limiter, challenges, *stores.moderation, stems},
                       80,
                       scratch.clock,
                       scratch.metrics};
  Passwords passwords{scratch.clock};
  LinkPolicy policy;
  Evict evict = [](const Change&) { return ready(Done{}); };
  ExternalIds external_ids{store, store, [](Milliseconds) { return ready(Done{}); }, scratch.clock};
  LinkCreator creator{store, external_ids, evict, nullptr, scratch.clock, scratch.metrics};
  LinkEditor editor{store, evict, scratch.clock};
  LinkNames names{store, store, external_ids, creator, editor, safety};
  StoreNewLinks storing{creator, editor, names, safety, *accounts};
  CreateLinks creates{policy, storing, names, safety, passwords, scratch.clock, scratch.metrics};
  EditLinks edits{policy, editor, names, safety, passwords};
  FindLinks finds{store, nullptr};
  LinkLister lister{{scratch.path("index")}, store, store, *clicks, scratch.clock, scratch.metrics};
  ListLinks lists{lister, store, external_ids, *clicks, safety, scratch.clock};
};

TEST(LinkUseCases, SkipsAGeneratedCodeThatAnAliasHas) {
  Service service;
  const auto first = static_cast<std::uint64_t>(must(service.create()).link.id);
  const std::string next = CounterCodes(service.real->code_scheme()).code_of(LinkId{first + 2}).text();
  EXPECT_EQ(must(service.create(next)).link.id, LinkId{first + 1});
  EXPECT_EQ(must(service.create()).link.id, LinkId{first + 3});
}

TEST(LinkUseCases, UsesEveryCodeButTheReservedOnesAndThenSaysSo) {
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

TEST(LinkUseCases, SnowflakeCodesStayUniqueWhenTheClockStandsOrGoesBack) {
  Service service({.generator = Generator::snowflake});
  CreateOrder order = Service::order_for(Service::request());
  order.items.resize(1000, order.items.front());
  std::set<std::string> codes;
  for (const int step : {1, -1, 0}) {
    for (const auto& created : must(service.creates.create(service.as(admin), order)))
      codes.insert(must(created).link.code.text());
    service.scratch.clock.advance(Milliseconds(step));
  }
  EXPECT_EQ(codes.size(), 3000);
  EXPECT_TRUE(service.finds.get(service.as(admin), {.code = *codes.begin()}).wait());
}

TEST(LinkUseCases, AFailedLeaseIsTriedAgain) {
  Service service;
  service.store.is_down = true;
  EXPECT_EQ(error_of(service.create()).code, ErrorCode::unavailable);
  service.store.is_down = false;
  EXPECT_TRUE(service.create());
}

TEST(LinkUseCases, ALeaseThatThrowsIsReportedAndTriedAgain) {
  Service service;
  service.store.is_buggy = true;
  EXPECT_EQ(error_of(service.create()).code, ErrorCode::unavailable);
  EXPECT_EQ(service.scratch.metric("linnet_background_failures_total"), 1);
  service.store.is_buggy = false;
  EXPECT_TRUE(service.create());
}

TEST(LinkUseCases, TheCounterStepsWhenTheTimeOfDayJumpsAhead) {
  Service service;
  const auto next_id = [&] { return static_cast<std::uint64_t>(must(service.create()).link.id); };
  const std::uint64_t first = next_id();
  EXPECT_EQ(next_id(), first + 1);
  service.scratch.clock.advance(std::chrono::hours(1));
  const std::uint64_t stepped = next_id();
  EXPECT_GT(stepped, first + 400'000'000);
  EXPECT_EQ(next_id(), stepped + 1);
}

TEST(LinkUseCases, OnlyAdminsTakeReservedWordsAndNobodyTakesARoute) {
  Service service;
  EXPECT_EQ(error_of(service.create("Tesla", member)).code, ErrorCode::reserved_alias);
  EXPECT_TRUE(service.create("Tesla", admin));
  for (const char* route : {"api/x", "metricſ"})
    EXPECT_EQ(error_of(service.create(route, admin)).code, ErrorCode::reserved_alias);
}

TEST(LinkUseCases, OnlyAdminsSetOrLiftABan) {
  Service service;
  must(service.create("link"));
  EXPECT_TRUE(service.set_state(member, LinkState::disabled));
  EXPECT_EQ(error_of(service.set_state(member, LinkState::quarantined)).code, ErrorCode::forbidden);
  EXPECT_TRUE(service.set_state(admin, LinkState::banned));
  EXPECT_EQ(error_of(service.set_state(member, LinkState::active)).code, ErrorCode::forbidden);
  must(service.edits.remove(service.as(member), {.code = "link"}));
  EXPECT_EQ(must(service.edits.restore(service.as(member), {.code = "link"})).lifecycle.state,
            LinkState::banned);
}

TEST(LinkUseCases, AnExternalIdWhoseWriteNeverLandedIsFreeAfterAMinute) {
  Service service;
  Link unfinished = must(service.create("link")).link;
  unfinished.external_id = "sku";
  ASSERT_TRUE(must(service.external_ids.claim_for_edit(unfinished)));
  LinkRequest request = Service::request();
  request.details.set(&Link::external_id, "sku");
  EXPECT_EQ(error_of(service.create(Service::order_for(request))).code, ErrorCode::unavailable);
  service.scratch.clock.advance(Seconds(61));
  EXPECT_EQ(must(service.create(Service::order_for(request))).link.external_id, "sku");
}

TEST(LinkUseCases, AnotherWorkspacesLinkIsNotFound) {
  Service service;
  must(service.create("link"));
  EXPECT_EQ(error_of(service.finds.get(service.as(stranger), {.code = "link"}).wait()).code,
            ErrorCode::not_found);
  EXPECT_EQ(error_of(service.edits.remove(service.as(stranger), {.code = "link"}).wait()).code,
            ErrorCode::not_found);
  EXPECT_TRUE(must(service.lists.list(service.as(stranger), {}, {})).items.empty());
}

TEST(LinkUseCases, AKeyForAnotherDomainReachesNoLinkWhateverARouteAsksFor) {
  Service service;
  must(service.create("link"));
  const Caller limited{
      .id = CallerId{4}, .workspace = first_workspace, .is_admin = false, .domain = DomainId{7}};
  const CallContext call = service.as(limited);
  EXPECT_EQ(error_of(service.finds.get(call, {.code = "link"}).wait()).code, ErrorCode::not_found);
  EXPECT_EQ(error_of(service.edits.remove(call, {.code = "link"}).wait()).code, ErrorCode::not_found);
  EXPECT_TRUE(must(service.lists.list(call, {}, {})).items.empty());
  EXPECT_TRUE(must(service.lists.list(call, {.filter = {.domain = default_domain}}, {})).items.empty());
  EXPECT_EQ(error_of(service.create("other", limited)).code, ErrorCode::forbidden);
}

TEST(LinkUseCases, EachChecksTheCallersRight) {
  Service service;
  must(service.create("link"));
  const Caller viewer{
      .id = CallerId{4}, .workspace = first_workspace, .is_admin = false, .role = Role::viewer};
  const Caller creator{
      .id = CallerId{5}, .workspace = first_workspace, .is_admin = false, .role = Role::creator};
  EXPECT_EQ(error_of(service.create("other", viewer)).code, ErrorCode::forbidden);
  EXPECT_EQ(error_of(service.edits.remove(service.as(viewer), {.code = "link"}).wait()).code,
            ErrorCode::forbidden);
  EXPECT_EQ(error_of(service.finds.get(service.as(creator), {.code = "link"}).wait()).code,
            ErrorCode::forbidden);
  EXPECT_EQ(error_of(service.lists.list(service.as(creator), {}, {}).wait()).code, ErrorCode::forbidden);
}

TEST(LinkUseCases, ARepeatGetsItsFirstAnswerThoughItWouldNowBeRefused) {
  Service service;
  LinkRequest request = Service::request();
  request.details.set(&Lifecycle::expires_at, service.scratch.clock.now() + Seconds(1));
  const Link first = must(service.create(Service::order_for(request, "key"))).link;
  service.scratch.clock.advance(Seconds(2));
  EXPECT_EQ(must(service.create(Service::order_for(request, "key"))).link, first);
  EXPECT_TRUE(contains(error_of(service.create(Service::order_for(request, "other"))).message, "past"));
}

}  // namespace
}  // namespace linnet::test
