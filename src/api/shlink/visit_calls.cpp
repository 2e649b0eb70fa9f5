#include "accounts/rules/domains.hpp"
#include "api/responses.hpp"
#include "api/shlink/calls.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::shlink {
namespace {

/// The newest that a list reaches back over.
constexpr std::size_t most_visits = Paging::longest;

struct ShownVisit {
  Instant at;
  bool is_bot = false;
  std::string referrer;
  std::string country;
  std::shared_ptr<const std::string> url;
  /// As their labels are.
  std::string region;
  std::string city;
};

Period all_time(const Exchange& exchange) { return {Instant(), exchange.call.now + std::chrono::days(1)}; }

/// The visits that a query asks for, as they are gathered.
class VisitList {
 public:
  explicit VisitList(Exchange& exchange)
      : exchange_(exchange),
        paging_(exchange.query, -1),
        period_(all_time(exchange)),
        drops_bots_(exchange.query.boolean("excludeBots").value_or(false)) {
    period_.from = std::max(period_.from, exchange.query.time("startDate").value_or(period_.from));
    period_.to = std::min(period_.to, exchange.query.time("endDate").value_or(period_.to) + Seconds(1));
  }

  [[nodiscard]] const Period& period() const { return period_; }

  void add(const ShownVisit& visit, std::uint64_t count) {
    for (std::uint64_t i = 0;
         i < std::min<std::uint64_t>(count, most_visits) && !(drops_bots_ && visit.is_bot); ++i)
      visits_.add(visit);
  }

  Future<Result<>> add_link(LinkRef link, std::string short_url) {
    constexpr std::size_t at_once = 10'000;
    const auto url = std::make_shared<const std::string>(std::move(short_url));
    RawQuery query{Scope::of(link), period_, "", at_once};
    for (std::size_t read = 0; read < most_visits && period_.from < period_.to; read += at_once) {
      CO_TRY_ASSIGN(auto page, co_await exchange_.use.read_stats.raw_clicks(exchange_.call, query));
      for (const DecodedClick& click : page.items)
        add({click.at, click.is_bot, click.traits[Trait::referrer], click.traits[Trait::country], url,
             click.traits[Trait::region], click.traits[Trait::city]},
            click.weight);
      query.cursor = std::move(page.next_cursor);
      if (query.cursor.empty()) break;
    }
    co_return Done{};
  }

  http::Response response(bool are_orphans) {
    if (const auto& problem = exchange_.query.problem()) return problem->response();
    const std::vector<ShownVisit>& visits = visits_.items();
    return paging_.response("visits", visits.size(), [&](JsonWriter& out, std::size_t i) {
      write(out.begin_object(), visits[i]);
      if (are_orphans) out.name("type").string("invalid_short_url");
      out.end_object();
    });
  }

 private:
  static void write(JsonWriter& out, const ShownVisit& visit) {
    const bool is_host =
        !visit.referrer.empty() && visit.referrer != "direct" && !visit.referrer.starts_with('(');
    out.name("referer")
        .string(is_host ? "https://" + visit.referrer + '/' : "")
        .name("date")
        .string(format_date(visit.at));
    out.name("userAgent")
        .string("")
        .name("potentialBot")
        .boolean(visit.is_bot)
        .name("visitedUrl")
        .string(*visit.url)
        .name("redirectUrl")
        .null();
    out.name("visitLocation");
    if (visit.country.empty()) {
      out.null();
      return;
    }
    out.begin_object().name("countryCode").string(visit.country).name("countryName").string(visit.country);
    out.name("regionName")
        .string(cut(visit.region, ',').before)
        .name("cityName")
        .string(cut(visit.city, ',').before);
    out.name("timezone").string("");
    out.name("latitude").number(0).name("longitude").number(0).name("isEmpty").boolean(false).end_object();
  }

  Exchange& exchange_;
  Paging paging_;
  Period period_;
  bool drops_bots_;
  Selection<ShownVisit> visits_{most_visits, [](const ShownVisit& a, const ShownVisit& b) {
                                  return std::tie(a.at, *a.url, a.referrer) >
                                         std::tie(b.at, *b.url, b.referrer);
                                }};
};

/// Of the links with a tag or on a host, or both. Either may be empty.
Answer list_visits_of(Exchange& exchange, std::string tag, std::string host) {
  const Domain* const domain = exchange.domain_named(host);
  if (domain == nullptr) co_return no_such_domain(host).response();
  VisitList list(exchange);
  bool has_links = false;
  LinkSearch search = LinkSearch::with_tag(tag);
  if (!host.empty()) search.filter.domain = domain->domain_id();
  std::string cursor;
  for (bool has_more = true; has_more; has_more = !cursor.empty()) {
    CO_TRY_ASSIGN(const TalliedPage page,
                  co_await exchange.use.list_links.with_totals(exchange.call, search, cursor, max_items));
    cursor = page.next_cursor;
    has_links = has_links || !page.items.empty();
    for (const Tallied& one : page.items) {
      const EarlierClicks& earlier = one.link.options.earlier;
      if (one.visits() <= earlier.clicks + earlier.bot_clicks) continue;
      CO_TRY(co_await list.add_link(one.link.ref(), exchange.names().short_url(one.link)));
    }
  }
  if (!tag.empty() && host.empty() && !has_links) co_return no_such_tag(tag).response();
  co_return list.response(false);
}

Future<Result<std::uint64_t>> count_orphans(Exchange& exchange) {
  std::uint64_t count = 0;
  const std::vector<const Domain*> domains = MissedVisits::domains(exchange.call);
  for (const Domain* const domain : domains) {
    CO_TRY_ASSIGN(const auto misses, co_await exchange.use.missed_visits.list(
                                         exchange.call, domain->domain_id(), all_time(exchange), 1));
    count += misses.visits;
  }
  co_return count;
}

/// Misses are kept by the day, so each is shown at its day's start.
Future<Result<>> add_orphans(Exchange& exchange, VisitList& list, const Domain& domain) {
  constexpr int most_days = 366;
  const Period& period = list.period();

  Day day = day_of(period.to - Milliseconds(1));
  for (int i = 0; i < most_days && day >= day_of(period.from); ++i, --day) {
    const Period whole{day, day + std::chrono::days(1)};
    CO_TRY_ASSIGN(const auto misses, co_await exchange.use.missed_visits.list(
                                         exchange.call, domain.domain_id(), whole, max_items));
    for (const auto& [code, count] : misses.codes) {
      const Link named{
          .domain = domain.domain_id(), .code = Code::trusted(code), .target = TargetUrl::trusted("")};
      list.add({.at = day, .url = std::make_shared<const std::string>(exchange.names().short_url(named))},
               count);
    }
  }
  co_return Done{};
}

http::Response deletion_response(std::uint64_t count) {
  return json_response(200, fmt::format(R"({{"deletedVisits":{}}})", count));
}

}  // namespace

Answer summarise_visits(Exchange& exchange) {
  CO_TRY_ASSIGN(const ClickTotals sum, co_await exchange.use.list_links.sum_of_clicks(exchange.call));
  CO_TRY_ASSIGN(const std::uint64_t orphans, co_await count_orphans(exchange));
  JsonWriter out;
  write_summary(out.begin_object().name("visits").begin_object().name("nonOrphanVisits"), sum);
  write_summary(out.name("orphanVisits"), {orphans});
  co_return json_response(200, out.end_object().end_object().take());
}

Answer list_link_visits(Exchange& exchange) {
  const Result<Link> link = co_await exchange.link();
  if (!link) co_return exchange.link_refusal(link.error());
  VisitList list(exchange);
  CO_TRY(co_await list.add_link(link->ref(), exchange.names().short_url(*link)));
  co_return list.response(false);
}

Answer list_tag_visits(Exchange& exchange) {
  return list_visits_of(exchange, printable(exchange.subject), exchange.query.text("domain").value_or(""));
}

Answer list_domain_visits(Exchange& exchange) { return list_visits_of(exchange, "", exchange.subject); }

Answer list_all_visits(Exchange& exchange) {
  return list_visits_of(exchange, "", exchange.query.text("domain").value_or(""));
}

Answer list_orphan_visits(Exchange& exchange) {
  VisitList list(exchange);
  const std::string type = exchange.query.choice("type", "invalid_short_url base_url regular_404");
  const std::optional<std::string> host = exchange.query.text("domain");
  const std::vector<const Domain*> domains = MissedVisits::domains(exchange.call);
  for (const Domain* const domain : domains) {
    if ((host && domain != exchange.domain_named(*host)) || (!type.empty() && type != "invalid_short_url"))
      continue;
    CO_TRY(co_await add_orphans(exchange, list, *domain));
  }
  co_return list.response(true);
}

Answer delete_link_visits(Exchange& exchange) {
  const UseCases& use = exchange.use;
  const Result<Link> link = co_await exchange.link();
  if (!link) co_return exchange.link_refusal(link.error());
  CO_TRY_ASSIGN(const Tallied before, co_await use.describe_links.tally(*link));
  const LinkName name = LinkName::of(*link);
  CO_TRY(co_await use.erase_clicks.erase(exchange.call, name));
  co_return deletion_response(before.visits());
}

Answer delete_orphan_visits(Exchange& exchange) {
  CO_TRY_ASSIGN(const std::uint64_t count, co_await count_orphans(exchange));
  CO_TRY(co_await exchange.use.missed_visits.erase(exchange.call));
  co_return deletion_response(count);
}

}  // namespace linnet::api::shlink
