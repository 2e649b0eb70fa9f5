#include "api/native/links/link_json.hpp"
#include "api/native/listing.hpp"
#include "api/native/stats/click_csv.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/routes.hpp"
#include "base/text/csv.hpp"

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

Answer report_on(const UseCases& use, const ApiCall& call, Result<StatsSubject> subject) {
  CO_TRY(subject);
  CO_TRY_ASSIGN(const Timeframe timeframe, read_timeframe(call));
  CO_TRY_ASSIGN(const bool is_csv, wants_csv(call));
  const std::string_view breakdown = call.parameter("breakdown");
  if (!is_csv && !breakdown.empty())
    co_return invalid(R"("breakdown" needs format=csv. As JSON, the answer has them all.)");
  const std::string_view table = breakdown.empty() ? "series" : breakdown;
  CO_TRY(check_table_name(table));
  if (timeframe.compares && table != "series")
    co_return invalid("Only the totals and the series can be compared, and not a breakdown.");
  CO_TRY_ASSIGN(const Report report, co_await use.read_stats.report(call, *subject, timeframe));
  if (is_csv)
    co_return as_csv_file(http::Response(200, csv_type, report_csv(report, table, timeframe.calendar)),
                          table);
  JsonWriter out;
  write_report(out.begin_object(), report, timeframe.interval, use.read_stats, call.now);
  co_return object_response(200, out);
}

Answer link_stats(const UseCases& use, ApiCall& call) {
  return report_on(use, call, read_link_subject(call));
}

Answer workspace_stats(const UseCases& use, ApiCall& call) {
  return report_on(use, call, read_subject(call));
}

http::Response top_links_csv(const std::vector<Share<Link>>& links, const Names& names) {
  std::string text = start_csv({"short_url", "title", "clicks"});
  for (const auto& [link, count] : links)
    text += csv_line(std::array{names.short_url(link), link.title, std::to_string(count)});
  return as_csv_file(http::Response(200, csv_type, std::move(text)), "links");
}

Answer top_links(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Timeframe timeframe, read_timeframe(call));
  CO_TRY_ASSIGN(const std::size_t limit, page_size(call, usual_ranking));
  CO_TRY_ASSIGN(StatsSubject subject, read_subject(call));
  CO_TRY_ASSIGN(const bool is_csv, wants_csv(call));
  CO_TRY_ASSIGN(const auto links,
                co_await use.read_stats.top(call, std::move(subject), timeframe.period, limit));
  if (is_csv) co_return top_links_csv(links, Names::of(call));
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
  CO_TRY_ASSIGN(ClickFilter filter, read_filter(call));
  CO_TRY_ASSIGN(const auto reports,
                co_await use.read_stats.trends(call, std::move(names), timeframe, std::move(filter)));
  JsonWriter out;
  begin_page(out);
  for (const std::optional<Figures>& report : reports) {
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
  CO_TRY_ASSIGN(const ClickFilter filter, read_filter(call));
  if (!filter.empty())
    co_return invalid("Of a visit to a missed code only the day is kept, so no filter can apply.");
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
  routes.add(
      "GET", "/api/v1/urls/{code}/stats",
      with_filters({"from", "to", "interval", "tz", "domain", "compare", "format", "breakdown"}, link_stats));
  routes.add("GET", "/api/v1/stats",
             with_filters({"tag", "from", "to", "interval", "tz", "domain", "compare", "format", "breakdown"},
                          workspace_stats));
  routes.add("GET", "/api/v1/stats/top",
             with_filters({"tag", "limit", "from", "to", "interval", "tz", "domain", "format"}, top_links));
  routes.add("GET", "/api/v1/stats/missed",
             with_filters({"limit", "from", "to", "interval", "tz", "domain"}, missed_codes));
  routes.add("POST", "/api/v1/stats/trends", with_filters({"tz"}, trends));
}

}  // namespace linnet::api
