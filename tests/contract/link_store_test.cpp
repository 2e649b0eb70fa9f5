// What every LinkStore must do. A back end joins by adding its opener to the list at the end.

#include <gtest/gtest.h>

#include <set>

#include "backends/postgres/slot_map.hpp"
#include "links/fields/field_table.hpp"
#include "support/links.hpp"
#include "support/postgres.hpp"

namespace linnet::test {
namespace {

using Open = std::unique_ptr<LinkStore> (*)(Scratch&, const CodeFormat&, std::uint64_t feed_length);

class LinkStoreContract : public testing::TestWithParam<Open> {
 protected:
  void reopen(const CodeFormat& format = {}, std::uint64_t feed_length = 10'000) {
    store.reset();
    store = GetParam()(scratch, format, feed_length);
  }
  void SetUp() override { reopen(); }

  Link add_link(const std::string& alias = "", const std::string& target = "https://example.com/") {
    return add(*store, draft(*store, target, alias));
  }

  Link reuse(const std::string& target) {
    NewLink wanted = draft(*store, target);
    wanted.reuse_existing = wanted.chose_redirect_type = true;
    return add(*store, wanted);
  }

  CreateBatch keyed(const std::vector<std::string>& fingerprints) {
    CreateBatch batch{admin.id, "key", scratch.clock.now()};
    for (const std::string& fingerprint : fingerprints) {
      batch.items.push_back({static_cast<std::uint32_t>(batch.items.size()), fingerprint,
                             draft(*store, "https://example.com/")});
    }
    return batch;
  }

  Scratch scratch;
  std::unique_ptr<LinkStore> store;
};

TEST_P(LinkStoreContract, KeepsEveryFieldAcrossARestart) {
  NewLink wanted = draft(*store, "https://example.com/?a='b'--");
  wanted.link.redirect_type = RedirectType::permanent_redirect;
  wanted.link.lifecycle = {scratch.clock.now(), LinkState::quarantined};
  wanted.link.title = "Robert'); DROP TABLE links;-- é";
  wanted.link.tags = {"b", "a, \"c\""};
  wanted.link.metadata = R"({"n":1.10})";
  wanted.link.created_at = scratch.clock.now();
  wanted.link.updated_at = scratch.clock.now() + Milliseconds(1);
  add(*store, wanted);
  const SipKey code_key = store->code_scheme().key;

  reopen();
  EXPECT_EQ(find(*store, key(wanted.link)), wanted.link);
  EXPECT_EQ(store->code_scheme().key, code_key);
}

TEST_P(LinkStoreContract, NeverLeasesAnIdTwice) {
  const IdBlock first = must(store->lease_ids(1000));
  reopen();
  EXPECT_EQ(first.end - first.first, 1000);
  EXPECT_GE(must(store->lease_ids(1000)).first, first.end);
}

TEST_P(LinkStoreContract, RefusesAnotherCodeFormat) {
  EXPECT_THROW(reopen({.alphabet = Alphabet::base58}), std::runtime_error);
  EXPECT_THROW(reopen({.length = 8}), std::runtime_error);
  EXPECT_THROW(reopen({.letter_case = LetterCase::ignored}), std::runtime_error);
  EXPECT_THROW(reopen({.generator = Generator::snowflake}), std::runtime_error);
  EXPECT_NO_THROW(reopen());
}

TEST_P(LinkStoreContract, AnAliasIsNotFoundUnderTheCodeOfItsId) {
  const Link alias = add_link("sale");
  EXPECT_EQ(find(*store, key("sale")), alias);
  EXPECT_FALSE(find(*store, key(CounterCodes(store->code_scheme()).code_of(alias.id).text())));
  EXPECT_FALSE(find(*store, key("Sale")));
}

TEST_P(LinkStoreContract, AliasesAndGeneratedCodesCannotTakeEachOther) {
  const Link generated = add_link();
  EXPECT_FALSE(try_add(*store, draft(*store, "https://example.org/", generated.code.text())));

  const NewLink later = draft(*store, "https://example.org/");
  const Link alias = add_link(later.link.code.text());
  EXPECT_FALSE(try_add(*store, later));
  EXPECT_EQ(find(*store, key(alias)), alias);
}

TEST_P(LinkStoreContract, AStemBelongsToTheFirstWorkspaceThatUsesIt) {
  const auto strangers = [&](const std::string& alias) {
    NewLink wanted = draft(*store, "https://example.org/", alias);
    wanted.link.workspace = WorkspaceId{2};
    return try_add(*store, wanted);
  };
  const Link generated = add_link();
  add_link("docs");
  const Link deep = add_link("team/wiki");
  for (const std::string& alias :
       Codes{"docs/login", "docs.", "team", "team/x", generated.code.text() + "/x"})
    EXPECT_FALSE(strangers(alias)) << alias;
  EXPECT_TRUE(strangers("docs-2/login"));
  for (const char* alias : {"docs/login", "team/x"}) add_link(alias);

  const ClaimOutcomes stems =
      must(store->holders({ClaimKey::of_stem(key("team")), ClaimKey::of_stem(key("free"))}, Instant()));
  EXPECT_EQ(must(stems[0].holder).link, deep.id);
  EXPECT_FALSE(stems[1].holder);
}

TEST_P(LinkStoreContract, AGeneratedCodeIsNotGivenAboveAnotherWorkspacesPath) {
  const NewLink later = draft(*store, "https://example.org/");
  NewLink path = draft(*store, "https://example.net/", later.link.code.text() + "/login");
  path.link.workspace = WorkspaceId{2};
  add(*store, path);
  EXPECT_FALSE(try_add(*store, later));
}

TEST_P(LinkStoreContract, ARacedStemGoesToOneWorkspace) {
  std::vector<NewLink> drafts;
  for (std::uint32_t i = 0; i < 40; ++i) {
    drafts.push_back(draft(*store, "https://example.com/", i == 20 ? "raced" : fmt::format("raced/{}", i)));
    drafts.back().link.workspace = WorkspaceId{1 + i % 4};
  }
  std::vector<Future<Result<Outcomes>>> racing;
  racing.reserve(drafts.size());
  for (const NewLink& one : drafts) racing.push_back(store->create(batch_of(one)));

  std::multiset<WorkspaceId> winners;
  for (auto& future : racing) {
    if (const auto created = must(std::move(future)).front()) winners.insert(created->link.workspace);
  }
  ASSERT_EQ(winners.size(), 10);
  EXPECT_EQ(winners.count(*winners.begin()), 10);
}

TEST_P(LinkStoreContract, FindsAGeneratedCodeOfALaterLapAndKeepsItFromTheFirst) {
  const CounterCodes codes(store->code_scheme());
  NewLink lapped = draft(*store, "https://example.com/");
  lapped.link.id = LinkId{codes.count() + 5};
  lapped.link.code = codes.code_of(lapped.link.id);
  add(*store, lapped);
  EXPECT_EQ(find(*store, key(lapped.link)), lapped.link);

  NewLink first = lapped;
  first.link.id = must(codes.id_of(lapped.link.code.text()));
  EXPECT_FALSE(try_add(*store, first));
}

TEST_P(LinkStoreContract, TheSameCodeOnTwoDomainsIsTwoLinks) {
  for (const Link& first : {add_link(), add_link("sale")}) {
    EXPECT_FALSE(find(*store, {DomainId{2}, first.code.text()}));
    NewLink second = draft(*store, "https://example.org/", first.code.text());
    second.link.domain = DomainId{2};
    add(*store, second);
    EXPECT_EQ(find(*store, key(first)), first);
    EXPECT_EQ(find(*store, key(second.link)), second.link);
  }
}

TEST_P(LinkStoreContract, ARacedAliasHasOneWinner) {
  std::vector<NewLink> drafts;
  drafts.reserve(100);
  for (int i = 0; i < 100; ++i)
    drafts.push_back(draft(*store, fmt::format("https://example.com/{}", i), "raced"));
  std::vector<Future<Result<Outcomes>>> racing;
  racing.reserve(drafts.size());
  for (const NewLink& one : drafts) racing.push_back(store->create(batch_of(one)));

  std::vector<Link> winners;
  for (auto& future : racing) {
    if (const auto created = must(std::move(future)).front()) winners.push_back(created->link);
  }
  ASSERT_EQ(winners.size(), 1);
  EXPECT_EQ(find(*store, key("raced")), winners.front());
}

TEST_P(LinkStoreContract, AWriteThatFailsTakesNoOtherWithIt) {
  const Link existing = add_link();
  // Only a database that has the id can object to it.
  std::string broken = "broken";
  for (int i = 0; postgres::slot_of(key(broken)) != postgres::slot_of(key(existing)); ++i)
    broken = fmt::format("broken-{}", i);
  NewLink same_id = draft(*store, "https://example.org/", broken);
  same_id.link.id = existing.id;
  const NewLink before = draft(*store, "https://example.org/");
  const NewLink after = draft(*store, "https://example.org/");

  // While this edit waits, the three creates queue up for one transaction.
  Promise<Done> go;
  Future<Done> gone = go.future();
  std::atomic<bool> is_waiting = false;
  auto blocker = store->edit(key(existing), {}, [&](Link link) -> Result<Link> {
    if (!is_waiting.exchange(true)) gone.wait();
    return link;
  });
  ASSERT_TRUE(eventually([&] { return is_waiting.load(); }));
  auto first = store->create(batch_of(before));
  auto second = store->create(batch_of(same_id));
  auto third = store->create(batch_of(after));
  go.set({});

  EXPECT_TRUE(blocker.wait() && first.wait() && third.wait());
  EXPECT_FALSE(second.wait());
  EXPECT_TRUE(find(*store, key(before.link)) && find(*store, key(after.link)));
  EXPECT_FALSE(find(*store, key(broken)));
}

TEST_P(LinkStoreContract, ATombstoneKeepsItsCode) {
  add_link("gone");
  change(*store, key("gone"), [](Link& link) { link.lifecycle.is_deleted = true; });
  EXPECT_FALSE(try_add(*store, draft(*store, "https://example.org/", "gone")));
  EXPECT_TRUE(must(find(*store, key("gone"))).lifecycle.is_deleted);
}

TEST_P(LinkStoreContract, OnlyARealChangeRaisesTheVersion) {
  const Link link = add_link();
  EXPECT_EQ(retarget(*store, key(link), link.target.text()).version, 1);
  EXPECT_EQ(retarget(*store, key(link), "https://example.org/").version, 2);
  const auto refuse = [](const Link&) -> Result<Link> { return invalid("No."); };
  EXPECT_EQ(error_of(store->edit(key(link), {}, refuse).wait()).message, "No.");
  EXPECT_FALSE(must(store->edit(key("absent"), {}, refuse)));
  EXPECT_EQ(must(find(*store, key(link))).version, 2);
}

TEST_P(LinkStoreContract, AKeyReplaysItsFirstAnswerForADay) {
  const Link first = must(must(store->create(keyed({"a"}))).front()).link;
  retarget(*store, key(first), "https://example.org/");
  reopen();
  scratch.clock.advance(CreateBatch::key_lifetime - Milliseconds(1));
  const Created replay = must(must(store->create(keyed({"a"}))).front());
  EXPECT_TRUE(replay.is_replay);
  EXPECT_EQ(replay.link, first);

  CreateBatch others = keyed({"b"});
  others.caller = CallerId{2};
  EXPECT_FALSE(must(must(store->create(others)).front()).is_replay);
  scratch.clock.advance(Milliseconds(1));
  EXPECT_FALSE(must(must(store->create(keyed({"b"}))).front()).is_replay);
}

TEST_P(LinkStoreContract, AMismatchRefusesTheWholeBatch) {
  CreateBatch first = keyed({"a", "b"});
  first.items[0].new_link.reset();
  must(store->create(first));
  EXPECT_EQ(error_of(store->create(keyed({"a", "other"})).wait()).code, ErrorCode::idempotency_mismatch);
  EXPECT_EQ(rows_of(*store).size(), 1);

  const auto completed = must(store->create(keyed({"mended", "b"})));
  EXPECT_FALSE(must(completed[0]).is_replay);
  EXPECT_TRUE(must(completed[1]).is_replay);
}

TEST_P(LinkStoreContract, CallsThatShareACommitSeeEachOther) {
  std::vector<CreateBatch> batches;
  for (int i = 0; i < 20; ++i) {
    batches.push_back(keyed({"a"}));
    batches.back().idempotency_key = std::string("\xff\0", 2);
    NewLink same = draft(*store, "https://example.org/same");
    same.reuse_existing = true;
    batches.push_back(batch_of(same));
  }
  std::vector<Future<Result<Outcomes>>> racing;
  racing.reserve(batches.size());
  for (const CreateBatch& batch : batches) racing.push_back(store->create(batch));
  std::set<LinkId> ids;
  for (auto& future : racing) ids.insert(must(must(std::move(future)).front()).link.id);
  EXPECT_EQ(ids.size(), 2);
  EXPECT_EQ(rows_of(*store).size(), 2);
}

TEST_P(LinkStoreContract, ReuseFollowsEditsAndLinksThatCommitOutOfOrder) {
  const NewLink slow = draft(*store, "https://example.com/slow");
  const Link first = add_link("", "https://example.com/a");
  EXPECT_EQ(reuse("https://example.com/a"), first);

  add(*store, slow);
  EXPECT_EQ(reuse("https://example.com/slow"), slow.link);
  retarget(*store, key(first), "https://example.com/b");
  EXPECT_EQ(reuse("https://example.com/b").id, first.id);
  EXPECT_NE(reuse("https://example.com/a").id, first.id);
}

TEST_P(LinkStoreContract, ReuseSkipsLinksThatWouldBehaveOtherwise) {
  const std::vector<void (*)(Link&)> differences{
      [](Link& link) { link.workspace = WorkspaceId{2}; },
      [](Link& link) { link.domain = DomainId{2}; },
      [](Link& link) { link.lifecycle.is_deleted = true; },
      [](Link& link) { link.lifecycle.state = LinkState::disabled; },
      [](Link& link) { link.lifecycle.expires_at = Instant(); },
      [](Link& link) { link.redirect_type = RedirectType::moved_permanently; }};
  LinkId last{};
  for (const auto differ : differences) {
    NewLink other = draft(*store, "https://example.com/");
    differ(other.link);
    last = add(*store, other).id;
  }
  EXPECT_GT(reuse("https://example.com/").id, last);
}

TEST_P(LinkStoreContract, AnEditKeepsTheFieldsOfALaterVersion) {
  constexpr proto::Tag later_tag = most_fields - 1;
  NewLink wanted = draft(*store, "https://example.com/", "later");
  {
    proto::Writer out(wanted.link.unknown_fields);
    proto::put(out, later_tag, std::string("from a later version"));
  }
  add(*store, wanted);
  change(*store, key("later"), [](Link& link) { link.title = "Edited"; });
  reopen();
  EXPECT_EQ(must(find(*store, key("later"))).unknown_fields, wanted.link.unknown_fields);
}

TEST_P(LinkStoreContract, AClaimStandsUntilItLapses) {
  const Instant now = scratch.clock.now();
  const ClaimKey name{ClaimKind::idempotency_key, 7, "name"};
  const auto claim_for = [&](std::uint64_t link, Instant at) {
    const NameClaim proposal{
        .workspace = first_workspace, .link = LinkId{link}, .lapses_at = at + Seconds(60)};
    return must(store->claim({{.key = name, .proposal = proposal}}, at)).front();
  };
  EXPECT_TRUE(claim_for(1, now).is_granted);
  reopen();
  const ClaimOutcome refused = claim_for(2, now + Seconds(59));
  EXPECT_FALSE(refused.is_granted);
  EXPECT_EQ(must(refused.holder).link, LinkId{1});
  EXPECT_TRUE(claim_for(3, now + Seconds(61)).is_granted);
}

TEST_P(LinkStoreContract, ScansEveryKey) {
  const std::set<std::string> expected{add_link().code.text(), add_link("a").code.text(),
                                       add_link().code.text()};
  change(*store, key("a"), [](Link& link) { link.lifecycle.is_deleted = true; });
  std::multiset<std::string> scanned;
  for (std::optional<std::string> cursor; cursor != "";) {
    const Page<LinkKey> page = must(store->scan_keys(cursor.value_or(""), 2));
    EXPECT_LE(page.items.size(), 2);
    for (const LinkKey& one : page.items) scanned.insert(one.code);
    cursor = page.next_cursor;
  }
  EXPECT_EQ(scanned, std::multiset(expected.begin(), expected.end()));
}

TEST_P(LinkStoreContract, TheFeedHasEveryChangeOfEachLinkInOrder) {
  FeedPage page{.position = must(store->feed_end()), .has_more = true};
  add_link("a");
  add_link("b");
  for (const char* target : {"https://example.org/", "https://example.net/"})
    retarget(*store, key("a"), target);

  std::map<std::string, std::vector<std::uint32_t>> versions;
  int pages = 0;
  for (; page.has_more; ++pages) {
    page = must(store->read_feed(page.position, 2));
    EXPECT_TRUE(!page.has_gap && page.lacks == FeedLack::nothing);
    for (const Change& one : page.changes) versions[one.key.code].push_back(one.version);
  }
  EXPECT_EQ(pages, 2);
  EXPECT_EQ(versions, (decltype(versions){{"a", {1, 2, 3}}, {"b", {1}}}));
  EXPECT_EQ(page.position, must(store->feed_end()));
}

TEST_P(LinkStoreContract, TheFeedSaysWhenItNoLongerReachesBack) {
  reopen({}, 3);
  const FeedPosition start = must(store->feed_end());
  for (int i = 0; i < 20; ++i) add_link();
  const FeedPage page = must(store->read_feed(start, 100));
  EXPECT_TRUE(page.has_gap);
  EXPECT_EQ(page.position, must(store->feed_end()));
}

TEST_P(LinkStoreContract, FindsLinksByIdWithTheDeleted) {
  std::vector<Link> links{add_link(), add_link(), add_link()};
  links[2] = change(*store, key(links[2]), [](Link& link) { link.lifecycle.is_deleted = true; });
  EXPECT_EQ(must(store->find_by_id({links[2].id, LinkId{999}, links[0].id})),
            (std::vector<std::optional<Link>>{links[2], std::nullopt, links[0]}));
}

INSTANTIATE_TEST_SUITE_P(Sqlite, LinkStoreContract, testing::Values(open_sqlite));
INSTANTIATE_TEST_SUITE_P(Postgres, LinkStoreContract, testing::Values(open_postgres));
INSTANTIATE_TEST_SUITE_P(Shards, LinkStoreContract, testing::Values(open_three_shards));

}  // namespace
}  // namespace linnet::test
