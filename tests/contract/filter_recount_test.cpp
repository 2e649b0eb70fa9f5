// Random combinations of filters, over simulated months, must give what a plain recount of the clicks gives,
// or else be refused with the date from which they can be answered. That holds at every stage of ageing.

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "base/text/time_text.hpp"
#include "clicks/city_label.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "support/clickhouse.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

struct Question {
  Scope scope;
  Period period;
  /// Values as a caller gives them.
  std::multimap<Trait, std::string> values;

  [[nodiscard]] ClickFilter filter() const {
    ClickFilter all;
    for (const auto& [trait, value] : values) must(all.add(trait, value));
    return all;
  }

  [[nodiscard]] bool admits(const DecodedClick& click) const {
    return std::ranges::all_of(values, [&](const auto& entry) {
      const auto [first, last] = values.equal_range(entry.first);
      const std::string_view label = click.traits[entry.first];
      const bool is_place = entry.first == Trait::city || entry.first == Trait::region;
      return std::any_of(first, last, [&](const auto& wanted) {
        if (label.empty()) return wanted.second == "unknown";
        return wanted.second == label || (is_place && (wanted.second == cut(label, '@').before ||
                                                       wanted.second == cut(label, ',').before));
      });
    });
  }

  [[nodiscard]] std::string text() const {
    std::string all = fmt::format("{} to {}", format_rfc3339(period.from), format_rfc3339(period.to));
    for (const auto& [trait, value] : values) all += fmt::format(" {}={}", trait_names[trait], value);
    return all;
  }
};

class FilterRecount : public testing::TestWithParam<std::unique_ptr<ClickStore> (*)(Scratch&)> {
 protected:
  std::size_t skewed(std::size_t count) { return std::min(random() % count, random() % count); }

  /// Links 1 to 12, in two workspaces and on two domains.
  DecodedClick make_click(Instant at) {
    const std::uint64_t id = random() % 2 == 0 ? 1 : 1 + random() % 12;
    DecodedClick click{{LinkId{id}, WorkspaceId{id % 5 == 0 ? 2U : 1U}, DomainId{id % 3 == 0 ? 2U : 1U}}, at};
    click.is_bot = random() % 8 == 0;
    if (random() % 200 == 0) {
      click.weight = 7;
      click.gaps = gap::shed;
      return click;
    }
    if (!click.is_bot) click.visitor = static_cast<Visitor>((1 + random() % 60) * 0x0123'4567);
    for (const Trait trait : people_traits)
      click.traits[trait] = labels_of[trait][skewed(labels_of[trait].size())];
    const std::size_t place = skewed(labels_of[Trait::city].size());
    for (const Trait trait : {Trait::country, Trait::region, Trait::city})
      click.traits[trait] = labels_of[trait][place];
    if (click.is_bot) click.traits[Trait::bot_kind] = labels_of[Trait::bot_kind][random() % 4];
    if (at < campaigns_start) {
      click.gaps = gap::no_campaign;
      for (const Trait trait : campaign_traits) click.traits[trait].clear();
    }
    return click;
  }

  /// Every third day has clicks, and some have a burst that fills the cells of a few minutes.
  void send_months() {
    for (Instant day = start; day < end; day += Days(3)) {
      for (const Milliseconds span : {Milliseconds(Days(1)), Milliseconds(Minutes(3))}) {
        const bool is_burst = span != Days(1);
        if (is_burst && random() % 6 != 0) continue;
        const int count = is_burst ? 1500 : 60;
        ClickBatch batch;
        for (int i = 0; i < count; ++i) {
          const DecodedClick& click = known.emplace_back(make_click(day + Milliseconds(random()) % span));
          Click& stored =
              batch.clicks.emplace_back(click.link, click.at, click.weight, click.visitor, click.is_bot);
          stored.gaps = click.gaps;
          for (const Trait trait : all_traits) stored.traits[trait] = batch.labels.of(click.traits[trait]);
        }
        must(store->fold(shipment_of(batch)));
      }
    }
  }

  [[nodiscard]] Grain grain_of(const DecodedClick& click) const {
    return retention.grain_for(day_of(click.at), aged_at);
  }

  Question make_question() {
    const std::array<Scope, 5> scopes{
        Scope{first_workspace}, Scope{first_workspace, DomainId{2}}, Scope{WorkspaceId{2}},
        Scope::of(link_ref(1)), Scope{first_workspace, {}, {{LinkId{2}, LinkId{3}, LinkId{5}, LinkId{7}}}}};
    // An end of the period is as exact as that day's clicks are kept.
    const auto moment = [&] {
      const Instant at = start + Milliseconds(random()) * 4 % (end - start);
      const Grain grain = retention.grain_for(day_of(at), aged_at);
      if (grain >= Grain::day) return Instant(day_of(at));
      return grain == Grain::raw ? at : coarsen(at, grain);
    };
    const auto [from, to] = std::minmax({moment(), moment(), random() % 2 == 0 ? end : moment()});
    Question question{scopes.at(random() % scopes.size()), {from, std::max(to, from + Days(1))}};
    const std::span<const Trait> traits =
        random() % 2 == 0 ? std::span<const Trait>(cell_traits) : people_traits;
    for (std::size_t left = random() % 5; left > 0; --left) {
      const Trait trait = traits[random() % traits.size()];
      std::string_view value = labels_of[trait][skewed(labels_of[trait].size())];
      if (trait == Trait::city || trait == Trait::region)
        value = cut(value, random() % 2 == 0 ? '@' : ',').before;
      if (!value.empty() || can_be_unknown(trait))
        question.values.emplace(trait, value.empty() ? "unknown" : value);
    }
    return question;
  }

  /// Nothing if every click of the scope and the period can be held against the filter.
  [[nodiscard]] std::optional<Instant> answerable_from(const Question& question) const {
    bool is_refused = false;
    Instant from;
    for (const DecodedClick& click : known) {
      const Grain grain = grain_of(click);
      const bool is_lacking = std::ranges::any_of(question.values, [&](const auto& entry) {
        return grain == Grain::day || (grain != Grain::raw && !is_in_cell(entry.first)) ||
               (click.gaps == gap::no_campaign && trait_names[entry.first].starts_with("utm_"));
      });
      if (!is_lacking || !question.scope.covers(click.link)) continue;
      is_refused |= question.period.contains(click.at);
      from = std::max(from, grain == Grain::raw ? click.at + Milliseconds(1) : day_of(click.at) + Days(1));
    }
    return is_refused ? std::optional(from) : std::nullopt;
  }

  [[nodiscard]] std::vector<DecodedClick> matches(const Question& question) const {
    std::vector<DecodedClick> found;
    std::ranges::copy_if(known, std::back_inserter(found), [&](const DecodedClick& click) {
      return question.scope.covers(click.link) && question.period.contains(click.at) &&
             question.admits(click);
    });
    return found;
  }

  static StatsQuery query_for(const Question& question) {
    StatsQuery query{question.scope, question.period, {}, question.filter(), Depth::links};
    for (Day day = day_of(question.period.from); day < question.period.to; ++day)
      query.buckets.emplace_back(day);
    return query;
  }

  void expect_stats(const Question& question) {
    const StatsQuery query = query_for(question);
    std::vector<ClickTotals> series(query.buckets.size());
    std::set<std::pair<Day, Visitor>> visitors;
    ByTrait<std::map<std::string, std::uint64_t>> breakdowns;
    std::map<LinkId, std::uint64_t> links;
    for (const DecodedClick& click : matches(question)) {
      ClickTotals& bucket = series.at((day_of(click.at) - day_of(question.period.from)).count());
      (click.is_bot ? bucket.bot_clicks : bucket.clicks) += click.weight;
      if (click.visitor != Visitor{}) visitors.emplace(day_of(click.at), click.visitor);
      if (!click.is_bot) links[click.link.id] += click.weight;
      for (const Trait trait : all_traits) {
        if (click.is_bot == (trait == Trait::bot_kind))
          breakdowns[trait][std::string(cut(click.traits[trait], '@').before)] += click.weight;
      }
    }
    GapCounts gaps;
    for (const DecodedClick& click : matches({question.scope, question.period}))
      gaps.add(click.gaps, click.is_bot ? 0 : click.weight);

    const Stats stats = must(store->stats(query));
    EXPECT_EQ(stats.series, series);
    EXPECT_EQ(stats.unique_visitors, visitors.size());
    EXPECT_EQ(stats.gaps, gaps);
    for (const Trait trait : all_traits) {
      std::map<std::string, std::uint64_t> listed;
      for (const auto& [value, count] : stats.breakdowns[trait]) listed[value] = count;
      EXPECT_EQ(listed, breakdowns[trait]) << trait_names[trait];
    }
    ClicksByLink by_link(stats.link_counts);
    std::vector<Share<LinkId>> top;
    for (const auto& [link, count] : links) {
      EXPECT_EQ(by_link.of(link), count);
      top.push_back({link, count});
    }
    std::ranges::stable_sort(top, std::greater(), &Share<LinkId>::count);
    EXPECT_EQ(must(store->top(question.scope, question.period, 100, query.filter)), top);
  }

  void expect_raw_clicks(const Question& question) {
    std::vector<DecodedClick> expected = matches(question);
    std::erase_if(expected, [&](const DecodedClick& click) { return grain_of(click) != Grain::raw; });
    std::vector<DecodedClick> listed;
    RawQuery query{question.scope, question.period, "", expected.size() / 2 + 1, question.filter()};
    do {
      auto page = must(store->raw_clicks(query));
      std::ranges::move(page.items, std::back_inserter(listed));
      query.cursor = page.next_cursor;
    } while (!query.cursor.empty());
    EXPECT_TRUE(std::ranges::is_sorted(listed, std::greater(), &DecodedClick::at));
    for (auto* const clicks : {&expected, &listed})
      std::ranges::sort(*clicks, {}, [](const DecodedClick& click) {
        return std::tie(click.at, click.link.id, click.visitor, click.traits.values);
      });
    EXPECT_TRUE(listed == expected) << listed.size() << " listed of " << expected.size();
  }

  void expect_common_values(const Scope& scope, const Period& period) {
    const CommonValuesQuery query{scope, period, {Trait::city, Trait::utm_content}, 10};
    const CommonValues common = must(store->common_values(query));
    for (const Trait trait : query.traits) {
      std::map<std::string, std::set<std::pair<Day, Visitor>>> visitors;
      for (const DecodedClick& click : matches({scope, period})) {
        const bool is_known = grain_of(click) < (trait == Trait::city ? Grain::day : Grain::minute);
        if (!click.is_bot && !click.traits[trait].empty())
          visitors[std::string(cut(click.traits[trait], '@').before)].emplace(
              day_of(click.at), is_known ? click.visitor : Visitor{});
      }
      std::set<std::string, std::less<>> expected;
      for (const auto& [value, all] : visitors) {
        if (all.size() >= query.least_visitors) expected.insert(value);
      }
      EXPECT_EQ(common[trait], expected) << trait_names[trait];
    }
  }

  /// A question that is refused is asked again, from the date that the refusal gives.
  void ask_at_random(int count) {
    for (int i = 0; i < count && !HasFailure(); ++i) {
      Question question = make_question();
      SCOPED_TRACE(question.text());
      if (i % 4 == 0) expect_common_values(question.scope, question.period);
      if (const std::optional<Instant> from = answerable_from(question)) {
        const Error refusal = error_of(store->stats(query_for(question)).wait());
        ASSERT_EQ(refusal.code, ErrorCode::not_answerable);
        ASSERT_EQ(refusal.answerable_from, *from);
        EXPECT_EQ(error_of(store->top(question.scope, question.period, 1, question.filter()).wait())
                      .answerable_from,
                  *from);
        question.period = {*from, end + Days(1)};
        ++refused;
      }
      expect_stats(question);
      if (i % 2 == 0) expect_raw_clicks(question);
      const auto is_aged = [&](const DecodedClick& click) { return grain_of(click) != Grain::raw; };
      if (!question.values.empty() && std::ranges::any_of(matches(question), is_aged)) ++answered_from_cells;
    }
  }

  /// The first of each is the most frequent. The places at one index go together, and Paris has two
  /// positions.
  const ByTrait<std::vector<std::string>> labels_of{{{
      {"DE", "DE", "FR", "FR", "US", ""},
      {"direct", "t.co", "news.example"},
      {"mobile", "desktop", ""},
      {"Chrome", "Firefox", "Other"},
      {"Android", "Windows"},
      {"", "qr", R"(it's \ "x")"},
      {"", "https://a.example/", "https://b.example/"},
      {"Bavaria, DE", "", "Île-de-France, FR", "Île-de-France, FR", "Texas, US", ""},
      {"Munich, Bavaria, DE@48.1,11.6", "", "Paris, Île-de-France, FR@48.9,2.4",
       "Paris, Île-de-France, FR@48.8,2.3", "Paris, Texas, US@", ""},
      {"mail", "", "Mail"},
      {"", "cpc"},
      {"spring", "春", ""},
      {"", "shoes"},
      {"", "a", "b"},
      {"crawler", "preview", "monitor", "scanner"},
  }}};
  Scratch scratch;
  std::unique_ptr<ClickStore> store = GetParam()(scratch);
  const Instant start = day_of(scratch.clock.now());
  const Instant campaigns_start = start + Days(9) + Hours(13);
  const Instant end = start + Days(120);
  const Retention retention{Days(30), Days(50), Days(100), Days(1000)};
  Instant aged_at = start;
  std::mt19937 random{23};
  std::vector<DecodedClick> known;
  int refused = 0;
  int answered_from_cells = 0;
};

TEST_P(FilterRecount, EveryAnswerIsExactAndEveryRefusalNamesItsDate) {
  send_months();
  ask_at_random(20);
  // Raw clicks, minutes and quarter hours; then whole days too; then no raw clicks.
  for (const int days : {90, 125, 175}) {
    SCOPED_TRACE(days);
    aged_at = start + Days(days);
    // A day is only rolled up once it is over.
    tidy_up(*store, end + Days(1), {Days(1000)});
    tidy_up(*store, aged_at, retention);
    ask_at_random(24);
  }
  EXPECT_GE(refused, 15);
  EXPECT_GE(answered_from_cells, 10);
}

INSTANTIATE_TEST_SUITE_P(Sqlite, FilterRecount, testing::Values(open_sqlite_clicks));
INSTANTIATE_TEST_SUITE_P(Postgres, FilterRecount, testing::Values(open_postgres_clicks));
INSTANTIATE_TEST_SUITE_P(ClickHouse, FilterRecount, testing::Values(open_clickhouse_clicks));

}  // namespace
}  // namespace linnet::test
