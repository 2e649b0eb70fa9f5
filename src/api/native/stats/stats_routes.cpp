#include "api/native/stats/stats_routes.hpp"

#include "api/native/links/link_json.hpp"
#include "api/native/links/link_routes.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/responses.hpp"

namespace linnet::api {
namespace {

Result<std::vector<LinkName>> read_names(const Json& body, const ApiCall& call) {
  const auto items = bulk_items(body, "links", 100);
  if (!items) return items.error();
  std::vector<LinkName> names;
  for (const Json& item : **items) {
    Fields fields(item, {"code", "domain"});
    const Domain* const domain = call.domain_named(fields.text("domain").value_or(""));
    names.push_back({domain == nullptr ? DomainId{} : domain->domain_id(), fields.text("code").value_or("")});
    if (!fields.outcome()) return fields.outcome().error();
  }
  return names;
}

class StatsRoutes {
 public:
  StatsRoutes(LinkService& links, StatsService& stats, ClickStore& clicks)
      : links_(&links), stats_(&stats), clicks_(&clicks) {}

  Answer of_link(ApiCall& call) const {
    const auto name = named_link(call);
    if (!name) co_return name.error();
    const Result<Link> link = co_await links_->get(call.caller, *name);
    if (!link) co_return link.error();
    Scope scope = Scope::of(link->ref());
    co_return co_await report(std::move(scope), call);
  }

  Answer of_workspace(ApiCall& call) const {
    Result<Scope> scope = co_await scope_of(call);
    if (!scope) co_return scope.error();
    co_return co_await report(std::move(*scope), call);
  }

  Answer top(ApiCall& call) const {
    const auto ranking = read_ranking(call);
    if (!ranking) co_return ranking.error();
    Result<Scope> scope = co_await scope_of(call);
    if (!scope) co_return scope.error();
    const auto links = co_await stats_->top(std::move(*scope), ranking->period, ranking->limit);
    if (!links) co_return links.error();

    JsonWriter out;
    write_period(out.begin_object(), ranking->period);
    out.name("items").begin_array();
    for (const auto& [link, count] : *links) {
      Names::of(call).write_link(out.begin_object(), link);
      out.name("status").string(name_of(link.status_at(call.now)));
      out.name("clicks").count(count).end_object();
    }
    co_return end_page(out, "");
  }

  Answer trends(ApiCall& call) const {
    constexpr int days = 14;
    const Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    auto names = read_names(*body, call);
    if (!names) co_return names.error();
    auto timeframe = read_timeframe(call);
    if (!timeframe) co_return timeframe.error();
    timeframe->period.from = timeframe->calendar.start_of(Interval::day, call.now, 1 - days);
    const auto links = co_await links_->look_up(call.caller, std::move(*names));
    if (!links) co_return links.error();

    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (const Result<Link>& link : *links) {
      if (!link) {
        out.null();
        continue;
      }
      const auto reporting = stats_->report(Scope::of(link->ref()), *timeframe);
      const Result<Report> report = co_await reporting;
      if (!report) co_return report.error();
      out.begin_array();
      for (const ClickTotals& day : report->stats.series) out.count(day.clicks);
      out.end_array();
    }
    co_return json_response(200, out.end_array().end_object().take());
  }

  Answer missed(ApiCall& call) const {
    const auto ranking = read_ranking(call);
    if (!ranking) co_return ranking.error();
    const auto domain = call.chosen_domain();
    if (!domain) co_return domain.error();
    if (*domain == default_domain && !call.caller.is_admin)
      co_return forbidden(
          "Only an admin can see the default domain's missed codes, since all workspaces share it.");
    const auto misses = co_await clicks_->missed_codes(*domain, ranking->period, ranking->limit);
    if (!misses) co_return misses.error();

    JsonWriter out;
    write_period(out.begin_object(), ranking->period);
    out.name("visits").count(misses->visits).name("items").begin_array();
    for (const auto& [code, count] : misses->codes)
      out.begin_object().name("code").string(code).name("visits").count(count).end_object();
    co_return end_page(out, "");
  }

 private:
  struct Ranking {
    Period period;
    std::size_t limit;
  };

  [[nodiscard]] Result<Ranking> read_ranking(const ApiCall& call) const {
    constexpr std::size_t usual_limit = 10;
    const auto timeframe = read_timeframe(call);
    if (!timeframe) return timeframe.error();
    const auto limit = page_size(call, usual_limit);
    if (!limit) return limit.error();
    return Ranking{timeframe->period, *limit};
  }

  [[nodiscard]] Future<Result<Scope>> scope_of(const ApiCall& call) const {
    const auto domain = call.domain_filter();
    if (!domain) return ready<Result<Scope>>(domain.error());
    return stats_->scope_of(call.caller, *domain, std::string(call.parameter("tag")));
  }

  [[nodiscard]] Answer report(Scope scope, const ApiCall& call) const {
    const auto timeframe = read_timeframe(call);
    if (!timeframe) co_return timeframe.error();
    const Result<Report> report = co_await stats_->report(std::move(scope), *timeframe);
    if (!report) co_return report.error();
    JsonWriter out;
    write_period(out.begin_object(), timeframe->period);
    out.name("interval").string(name_of(timeframe->interval));
    write_report(out, *report);
    co_return json_response(200, out.end_object().take());
  }

  LinkService* links_;
  StatsService* stats_;
  ClickStore* clicks_;
};

}  // namespace

void add_stats_routes(Routes& routes, LinkService& links, StatsService& stats, ClickStore& clicks) {
  const StatsRoutes self(links, stats, clicks);
  const auto add = [&](std::string_view path, std::vector<std::string_view> parameters, auto action) {
    parameters.insert(parameters.end(), {"from", "to", "interval", "tz", "domain"});
    routes.add("GET", path, {Right::read, std::move(parameters), std::bind_front(action, self)});
  };
  add("/api/v1/urls/{code}/stats", {}, &StatsRoutes::of_link);
  add("/api/v1/stats", {"tag"}, &StatsRoutes::of_workspace);
  add("/api/v1/stats/top", {"tag", "limit"}, &StatsRoutes::top);
  add("/api/v1/stats/missed", {"limit"}, &StatsRoutes::missed);
  routes.add("POST", "/api/v1/stats/trends",
             {Right::read, {"tz"}, std::bind_front(&StatsRoutes::trends, self)});
}

}  // namespace linnet::api
