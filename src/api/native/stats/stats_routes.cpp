#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

Result<std::vector<LinkName>> read_names(const Json& body, const ApiCall& call) {
  TRY_ASSIGN(const auto items, bulk_items(body, "links", 100));
  std::vector<LinkName> names;
  for (const Json& item : *items) {
    Fields fields(item, {"code", "domain"});
    const Domain* const domain = call.domain_named(fields.text("domain").value_or(""));
    names.push_back({domain == nullptr ? DomainId{} : domain->domain_id(), fields.text("code").value_or("")});
    if (!fields.outcome()) return fields.outcome().error();
  }
  return names;
}

constexpr std::size_t usual_ranking = 10;

Result<StatsSubject> read_subject(const ApiCall& call) {
  TRY_ASSIGN(const auto domain, call.domain_filter());
  return StatsSubject{.domain = domain, .tag = std::string(call.parameter("tag"))};
}

Answer report_on(const UseCases& use, const ApiCall& call, StatsSubject subject) {
  CO_TRY_ASSIGN(const Timeframe timeframe, read_timeframe(call));
  CO_TRY_ASSIGN(const Report report, co_await use.read_stats.report(call, std::move(subject), timeframe));
  JsonWriter out;
  write_period(out.begin_object(), timeframe.period);
  out.name("interval").string(name_of(timeframe.interval));
  write_report(out, report);
  co_return object_response(200, out);
}

Answer link_stats(const UseCases& use, ApiCall& call) {
  StatsSubject subject;
  CO_TRY_ASSIGN(subject.link, named_link(call));
  co_return co_await report_on(use, call, std::move(subject));
}

Answer workspace_stats(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(StatsSubject subject, read_subject(call));
  co_return co_await report_on(use, call, std::move(subject));
}

Answer top_links(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Timeframe timeframe, read_timeframe(call));
  CO_TRY_ASSIGN(const std::size_t limit, page_size(call, usual_ranking));
  CO_TRY_ASSIGN(StatsSubject subject, read_subject(call));
  CO_TRY_ASSIGN(const auto links,
                co_await use.read_stats.top(call, std::move(subject), timeframe.period, limit));
  const BlockTest is_blocked = use.describe_links.block_test();
  JsonWriter out;
  write_period(out.begin_object(), timeframe.period);
  out.name("items").begin_array();
  for (const auto& [link, count] : links) {
    Names::of(call).write_link(out.begin_object(), link);
    out.name("status").string(name_of(shown_status(link, call.now, is_blocked)));
    out.name("clicks").count(count).end_object();
  }
  co_return end_page(out, "");
}

Answer trends(const UseCases& use, ApiCall& call) {
  constexpr int days = 14;
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  CO_TRY_ASSIGN(auto names, read_names(body, call));
  CO_TRY_ASSIGN(Timeframe timeframe, read_timeframe(call));
  timeframe.period.from = timeframe.calendar.start_of(Interval::day, call.now, 1 - days);
  CO_TRY_ASSIGN(const auto reports, co_await use.read_stats.reports(call, std::move(names), timeframe));
  JsonWriter out;
  begin_page(out);
  for (const std::optional<Report>& report : reports) {
    if (!report) {
      out.null();
      continue;
    }
    out.begin_array();
    for (const ClickTotals& day : report->stats.series) out.count(day.clicks);
    out.end_array();
  }
  co_return object_response(200, out.end_array());
}

Answer missed_codes(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Timeframe timeframe, read_timeframe(call));
  CO_TRY_ASSIGN(const std::size_t limit, page_size(call, usual_ranking));
  CO_TRY_ASSIGN(const DomainId domain, call.chosen_domain());
  CO_TRY_ASSIGN(const MissedCodes misses,
                co_await use.missed_visits.list(call, domain, timeframe.period, limit));
  JsonWriter out;
  write_period(out.begin_object(), timeframe.period);
  out.name("visits").count(misses.visits).name("items").begin_array();
  for (const auto& [code, count] : misses.codes)
    out.begin_object().name("code").string(code).name("visits").count(count).end_object();
  co_return end_page(out, "");
}

}  // namespace

void add_stats_routes(Routes& routes) {
  routes.add("GET", "/api/v1/urls/{code}/stats",
             {Right::read, {"from", "to", "interval", "tz", "domain"}, link_stats});
  routes.add("GET", "/api/v1/stats",
             {Right::read, {"tag", "from", "to", "interval", "tz", "domain"}, workspace_stats});
  routes.add("GET", "/api/v1/stats/top",
             {Right::read, {"tag", "limit", "from", "to", "interval", "tz", "domain"}, top_links});
  routes.add("GET", "/api/v1/stats/missed",
             {Right::read, {"limit", "from", "to", "interval", "tz", "domain"}, missed_codes});
  routes.add("POST", "/api/v1/stats/trends", {Right::read, {"tz"}, trends});
}

}  // namespace linnet::api
