// What a LinkLister must answer over every LinkStore, whether it reads the store or an index.

#include <gtest/gtest.h>

#include <fmt/ranges.h>
#include <random>

#include "base/text/unicode.hpp"
#include "links/fields/link_details.hpp"
#include "listing/link_lister.hpp"
#include "support/clicks.hpp"
#include "support/links.hpp"
#include "support/postgres.hpp"

namespace linnet::test {
namespace {

using Codes = std::vector<std::string>;

constexpr auto model_words =
    std::to_array<std::string_view>({"Café", "spring", "SALE", "straße", "a_b%", "東京", "xy"});
constexpr auto model_tags = std::to_array<std::string_view>({"sale", "Sale", "été", "ÉTÉ", "news"});

bool is_blocked_in_model(const Link& link) { return contains(link.target.text(), "//blocked.example/"); }

bool meets_in_model(const Link& link, const LinkFilter& filter) {
  const auto has_tags = [&](const TagChoice& choice) {
    const auto has = [&](const std::string& tag) {
      return std::ranges::count(link.tags, tag_key(tag), tag_key) > 0;
    };
    return choice.needs_all ? std::ranges::all_of(choice.tags, has) : std::ranges::any_of(choice.tags, has);
  };
  const std::string text = fold_for_search(fmt::format("{} {} {} {} {}", link.code.text(), link.target.text(),
                                                       link.title, link.notes, fmt::join(link.tags, " ")));
  const auto has_word = [&](const SearchWord& word) {
    return word.domain == link.domain || contains(text, word.spellings.front());
  };
  const LinkStatus status = shown_status(link, filter.now, is_blocked_in_model);
  return link.workspace == filter.workspace && filter.domain.value_or(link.domain) == link.domain &&
         (filter.status ? status == filter.status : filter.takes_deleted || status != LinkStatus::deleted) &&
         (filter.with_tags.tags.empty() || has_tags(filter.with_tags)) &&
         (filter.without_tags.tags.empty() || !has_tags(filter.without_tags)) &&
         link.created_at >= filter.created_from && link.created_at <= filter.created_until &&
         (!filter.drops_expired || link.lifecycle.expires_at > filter.now) &&
         std::ranges::all_of(filter.words, has_word);
}

auto place_in_model(const Link& link, LinkOrder order, Instant now) {
  const EarlierClicks& earlier = link.options.earlier;
  std::uint64_t number = 0;
  std::string text;
  switch (order) {
    case LinkOrder::age: number = link.created_at > now + Days(1) ? 0 : 1; break;
    case LinkOrder::code: text = to_lower(link.code.text()); break;
    case LinkOrder::title: text = fold_for_search(link.title); break;
    case LinkOrder::target: text = to_lower(link.target.text()); break;
    case LinkOrder::clicks: number = earlier.clicks; break;
    case LinkOrder::visits: number = earlier.clicks + earlier.bot_clicks; break;
  }
  return std::tuple(number, text, link.created_at, link.id);
}

class LinkListContract : public testing::TestWithParam<std::unique_ptr<LinkStore> (*)(
                             Scratch&, const CodeFormat&, std::uint64_t)> {
 protected:
  /// With no index, every link is read from the store. With one, its chunks are so small that they are
  /// written and merged.
  void start(bool has_index) {
    lister.reset();
    const listing::IndexOptions options{scratch.path("index"), has_index ? 5U : 1000U, 32, 4};
    lister = std::make_unique<LinkLister>(options, *store, *store, *clicks, scratch.clock, scratch.metrics);
  }

  std::size_t below(std::size_t end) { return chance() % end; }
  std::string any_of(std::span<const std::string_view> texts) {
    return std::string(texts[below(texts.size())]);
  }

  void vary(Link& link) {
    link.workspace = below(8) == 0 ? WorkspaceId{2} : first_workspace;
    link.target = TargetUrl::trusted(
        fmt::format("https://{}.example/{}", below(6) == 0 ? "blocked" : "Open", below(30)));
    link.title = below(3) == 0 ? "" : any_of(model_words) + ' ' + any_of(model_words);
    link.notes = below(3) == 0 ? any_of(model_words) : "";
    link.tags = {any_of(model_tags), "all"};
    link.tags.resize(below(3));
    link.lifecycle = {.expires_at = below(5) == 0 ? now : Lifecycle::never,
                      .state = below(4) == 0 ? static_cast<LinkState>(below(4)) : LinkState::active,
                      .is_deleted = below(8) == 0};
    link.options.earlier = {below(4), below(3)};
  }

  void add_and_change(int count) {
    for (int i = 0; i < count; ++i) {
      NewLink wanted = draft(*store, "", fmt::format("{}{}-{}", "aBcD"[below(4)], below(5), links.size()));
      vary(wanted.link);
      wanted.link.domain = below(5) == 0 ? DomainId{2} : default_domain;
      wanted.link.created_at = now + Days(below(12) == 0 ? 100 : 0) - Days(below(6));
      links.push_back(add(*store, wanted));

      Link& old = links[below(links.size())];
      Link changed = old;
      vary(changed);
      old = change(*store, key(old), [&](Link& link) { link = changed; });
    }
  }

  LinkFilter any_filter() {
    LinkFilter filter{.workspace = first_workspace,
                      .takes_deleted = below(4) == 0,
                      .drops_expired = below(6) == 0,
                      .now = now};
    filter.block_lists = {is_blocked_in_model,
                          [](std::string_view host) { return host == "blocked.example"; }, 1};
    for (std::size_t count = below(3); count > 0; --count)
      filter.words.push_back({{fold_for_search(below(4) == 0 ? "example/1" : any_of(model_words))}});
    if (below(8) == 0) filter.words.push_back({{"absent"}, DomainId{2}});
    if (below(3) == 0) filter.with_tags = {{any_of(model_tags), any_of(model_tags)}, below(2) == 0};
    if (below(6) == 0) filter.without_tags = {{any_of(model_tags), "all"}, below(2) == 0};
    if (below(3) == 0) filter.status = static_cast<LinkStatus>(below(6));
    if (below(6) == 0) filter.domain = default_domain;
    if (below(6) == 0) filter.created_from = now - Days(3);
    if (below(6) == 0) filter.created_until = now - Days(1);
    return filter;
  }

  [[nodiscard]] Codes expected(const LinkFilter& filter, const PageWanted& wanted) const {
    std::vector<Link> found = links;
    std::erase_if(found, [&](const Link& link) { return !meets_in_model(link, filter); });
    std::ranges::sort(found, {}, [&](const Link& link) { return place_in_model(link, wanted.order, now); });
    if (wanted.is_descending) std::ranges::reverse(found);
    Codes codes;
    for (const Link& link : found) codes.push_back(link.code.text());
    return codes;
  }

  Codes every_page(const LinkFilter& filter, PageWanted wanted) {
    Codes codes;
    do {
      const LinkPage page = must(lister->page({}, filter, wanted));
      for (const Link& link : page.items) codes.push_back(link.code.text());
      wanted.cursor = page.next_cursor;
      wanted.skip = 0;
    } while (!wanted.cursor.empty());
    return codes;
  }

  void check_against_model(int questions) {
    for (int i = 0; i < questions; ++i) {
      const LinkFilter filter = any_filter();
      const PageWanted wanted{.order = static_cast<LinkOrder>(i % 6),
                              .is_descending = below(2) == 0,
                              .skip = below(3) == 0 ? below(20) : 0,
                              .limit = 3 + below(20)};
      Codes codes = expected(filter, wanted);
      ASSERT_EQ(must(lister->ids({}, filter, {.limit = 0, .has_total = true})).total, codes.size()) << i;
      codes.erase(codes.begin(),
                  codes.begin() + static_cast<std::ptrdiff_t>(std::min(wanted.skip, codes.size())));
      ASSERT_EQ(every_page(filter, wanted), codes) << i;
    }
  }

  Scratch scratch;
  Instant now = scratch.clock.now();
  std::unique_ptr<LinkStore> store = GetParam()(scratch, {}, 10'000);
  std::unique_ptr<ClickStore> clicks = open_sqlite_clicks(scratch);
  std::unique_ptr<LinkLister> lister;
  std::vector<Link> links;
  std::mt19937_64 chance{7};
};

TEST_P(LinkListContract, EveryFilterAndOrderIsAsAPlainModelSays) {
  add_and_change(60);
  start(/*has_index=*/false);
  check_against_model(36);
  EXPECT_EQ(scratch.metric("linnet_list_index_links_total"), 0);

  for (int round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    if (round % 5 == 0) start(/*has_index=*/true);
    check_against_model(12);
    add_and_change(5);
  }
  EXPECT_GT(scratch.metric("linnet_list_index_bytes"), 0);
}

TEST_P(LinkListContract, APageKeepsItsAskersPlaceUntilItIsLetGo) {
  start(/*has_index=*/false);
  const LinkFilter all{.workspace = first_workspace, .now = now};
  const Asker busy{.tenant = 1, .caller = 1};
  const Asker other{.tenant = 2, .caller = 2};
  std::optional<LinkPage> first = must(lister->page(busy, all, {}));
  const LinkPage second = must(lister->page(busy, all, {}));

  auto third = lister->take_place(busy);
  EXPECT_FALSE(must(lister->page(other, all, {})).place.has_waited);
  EXPECT_FALSE(third.await_ready());
  first.reset();
  EXPECT_TRUE(must(third.wait()).has_waited);
}

TEST_P(LinkListContract, PagesNeitherSkipNorRepeatWhileLinksArrive) {
  start(/*has_index=*/true);
  const auto add_one = [&] { return add(*store, draft(*store, "https://example.com/")); };
  for (int i = 0; i < 12; ++i) links.insert(links.begin(), add_one());
  const LinkFilter all{.workspace = first_workspace, .now = now};
  std::vector<Link> listed;
  PageWanted wanted{.limit = 2};
  for (int pages = 0; pages < 6; ++pages) {
    wanted.has_total = pages % 2 == 1;
    const LinkPage page = must(lister->page({}, all, wanted));
    listed.insert(listed.end(), page.items.begin(), page.items.end());
    wanted.cursor = page.next_cursor;
    add_one();
  }
  EXPECT_EQ(listed, links);
  EXPECT_EQ(wanted.cursor, "");
  EXPECT_EQ(error_of(lister->page({}, all, {.cursor = "nonsense"}).wait()).code, ErrorCode::invalid_request);
}

INSTANTIATE_TEST_SUITE_P(Sqlite, LinkListContract, testing::Values(open_sqlite));
INSTANTIATE_TEST_SUITE_P(Postgres, LinkListContract, testing::Values(open_postgres));
INSTANTIATE_TEST_SUITE_P(Shards, LinkListContract, testing::Values(open_three_shards));

}  // namespace
}  // namespace linnet::test
