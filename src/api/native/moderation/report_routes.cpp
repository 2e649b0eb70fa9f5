#include "accounts/keys.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/moderation/moderation_routes.hpp"
#include "api/visitor/notice.hpp"
#include "resolve/spellings.hpp"

namespace linnet::api {
namespace {

class ReportRoutes {
 public:
  ReportRoutes(ModerationStore& store, LinkStore& link_store, LinkService& links, Limiter& limiter)
      : store_(&store), link_store_(&link_store), links_(&links), limiter_(&limiter) {}

  Answer by_api(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_form_bytes);
    if (!body) co_return body.error();
    Fields fields(*body, {"short_url", "reason"});
    const std::string url = fields.text("short_url").value_or("");
    const std::string reason = fields.text("reason").value_or("");
    if (!fields.outcome()) co_return fields.outcome().error();
    const Result<> filed = co_await file(call, url, reason);
    if (!filed) co_return filed.error();
    co_return no_content();
  }

  Answer by_form(ApiCall& call) const {
    const Result<std::string> form = co_await call.request.body().read_all(max_form_bytes * 2);
    if (!form) co_return form.error();
    const std::string url = form_field(*form, "short_url");
    const std::string reason = form_field(*form, "reason");
    const Result<> filed = co_await file(call, url, reason);
    const http::RequestHead& head = call.request.head();
    if (filed)
      co_return notice_response({std::nullopt, "Thank you", "Your report is with this service's moderators."},
                                head);
    const Error& error = filed.error();
    co_return notice_response(
        {error.code, "Report a link", error.message, "", report_form(url, reason), error.retry_after}, head);
  }

  [[nodiscard]] Answer list(const ApiCall& call) const {
    const std::string_view status = call.parameter("status");
    if (!status.empty() && status != "open" && status != "all")
      co_return invalid("\"status\" must be open or all.");
    const auto limit = page_size(call);
    if (!limit) co_return limit.error();
    const auto cursor = id_cursor(call);
    if (!cursor) co_return cursor.error();
    auto reports = co_await store_->reports(status != "all", *cursor, *limit + 1);
    if (!reports) co_return reports.error();
    const std::string next = reports->size() > *limit ? std::to_string((*reports)[*limit - 1].id) : "";
    reports->resize(std::min(reports->size(), *limit));

    std::vector<LinkId> ids(reports->size());
    std::ranges::transform(*reports, ids.begin(), &AbuseReport::link);
    const auto links = co_await link_store_->find_by_id(std::move(ids));
    if (!links) co_return links.error();
    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (std::size_t i = 0; i < reports->size(); ++i) {
      if (const std::optional<Link>& link = (*links)[i]) write_report(out, (*reports)[i], *link, call);
    }
    co_return end_page(out, next);
  }

  Answer resolve(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    Fields fields(*body, {"resolution"});
    const std::string resolution = fields.text("resolution").value_or("");
    if (!fields.outcome()) co_return fields.outcome().error();
    if (resolution != "banned" && resolution != "released" && resolution != "dismissed")
      co_return invalid("\"resolution\" must be banned, released or dismissed.");

    const auto id = parse_integer<std::uint32_t>(call.arguments.front()).value_or(0);
    auto reports = co_await store_->reports(false, std::uint64_t{id} + 1, 1);
    if (!reports) co_return reports.error();
    if (reports->empty() || reports->front().id != id)
      co_return make_error(ErrorCode::not_found, "There is no report {}.", quote(call.arguments.front()));
    AbuseReport& report = reports->front();
    const Result<Link> link = co_await act_on(report.link, resolution, call.caller.id);
    if (!link) co_return link.error();
    if (report.resolution.empty()) report.resolution = resolution;
    JsonWriter out;
    write_report(out, report, *link, call);
    co_return json_response(200, out.take());
  }

 private:
  [[nodiscard]] Future<Result<>> file(const ApiCall& call, std::string url, std::string text) const {
    const Result<std::string> reason = check_reason(text);
    if (!reason) co_return reason.error();
    if (reason->empty()) co_return invalid("Say what is wrong with the link.");
    // It counts before the look-up, which would otherwise be a way to scan for codes.
    if (const Grant grant = limiter_->take_here(LimitName::reports, call.request.client(), call.now);
        grant.granted == 0)
      co_return limiter_->refusal(LimitName::reports, grant.time_left);
    const Result<Link> link = co_await link_at(*link_store_, call, std::move(url));
    if (!link) co_return link.error();
    if (link->lifecycle.is_deleted || link->lifecycle.state == LinkState::banned) co_return Done{};
    AbuseReport report{0, link->id, call.now, "visitor", *reason};
    co_return co_await store_->add_report(std::move(report));
  }

  [[nodiscard]] Future<Result<Link>> act_on(LinkId id, std::string resolution, CallerId by) const {
    std::vector<LinkId> ids{id};
    const auto found = co_await link_store_->find_by_id(std::move(ids));
    if (!found) co_return found.error();
    const std::optional<Link>& before = found->front();
    if (!before) co_return make_error(ErrorCode::not_found, "The report's link is gone.");
    const auto changing = links_->set_state(by, *before, [&](const Link& link) {
      const LinkState state = link.lifecycle.state;
      if (resolution == "banned") return LinkState::banned;
      return resolution == "released" && state != LinkState::disabled ? LinkState::active : state;
    });
    const Result<Link> link = co_await changing;
    if (!link) co_return link;
    const Result<> resolved = co_await store_->resolve_reports(id, resolution);
    co_return resolved ? link : resolved.error();
  }

  static void write_report(JsonWriter& out, const AbuseReport& report, const Link& link,
                           const ApiCall& call) {
    const Names names = Names::of(call);
    out.begin_object()
        .name("id")
        .count(report.id)
        .name("created_at")
        .time(report.at)
        .name("source")
        .string(report.source);
    out.name("reason").string(report.reason).name("resolution").string_or_null(report.resolution);
    names.write_link(out, link);
    out.name("destinations")
        .strings(link.destinations())
        .name("status")
        .string(name_of(link.status_at(call.now)));
    out.name("workspace")
        .string(names.workspace(link.workspace))
        .name("creator")
        .count(static_cast<RecordId>(link.creator))
        .end_object();
  }

  ModerationStore* store_;
  LinkStore* link_store_;
  LinkService* links_;
  Limiter* limiter_;
};

Reply report_page(const ApiCall& call) {
  return notice_response(
      {std::nullopt, "Report a link",
       "Tell this service's moderators of a link that leads to phishing, malware, spam or other abuse.", "",
       report_form(call.parameter("short_url"), "")},
      call.request.head());
}

}  // namespace

Result<std::string> check_reason(std::string_view text) { return check_name("The reason", text, 1000); }

Future<Result<Link>> link_at(LinkStore& store, const ApiCall& call, std::string short_url) {
  const std::string text = printable(trim(short_url));
  const auto url = WebUrl::parse(contains(text, "://") ? text : "http://" + text);
  if (!url) co_return invalid("Give the whole short link, such as https://example.com/abc.");
  const std::string_view host = url->host.without_final_dots();
  const Domain* const custom = call.directory->domain_serving(host, call.base_host);
  const auto base = std::ranges::find_if(call.bases, [&](const WebUrl& one) {
    const std::string_view own = one.host.without_final_dots();
    return (host == own || host == fmt::format("www.{}", own)) && url->rest.starts_with(one.rest);
  });
  if (custom == nullptr && base == call.bases.end())
    co_return make_error(
        ErrorCode::not_found,
        "{} is not a link of this service, whose links start with {} or with one of its custom domains.",
        quote(text), call.bases.front().text());
  std::string_view path = std::string_view(url->rest).substr(0, url->rest.find_first_of("?#"));
  path.remove_prefix(custom == nullptr ? base->rest.size() : 1);
  auto found =
      co_await store.find(keys_for_path(custom == nullptr ? default_domain : custom->domain_id(),
                                        percent_decode(path), store.code_scheme().format.letter_case));
  if (!found) co_return found.error();
  for (std::optional<Link>& link : *found) {
    if (link) co_return std::move(*link);
  }
  co_return make_error(ErrorCode::not_found, "This service has no link {}.", quote(text));
}

void add_report_routes(Routes& routes, ModerationStore& store, LinkStore& link_store, LinkService& links,
                       Limiter& limiter) {
  const ReportRoutes self(store, link_store, links, limiter);
  routes.add("GET", "/app/report", showing(Right::none, {"short_url"}, report_page));
  routes.add("POST", "/app/report",
             {Right::none, {"short_url"}, std::bind_front(&ReportRoutes::by_form, self)});
  routes.add("POST", "/api/v1/reports", {Right::none, {}, std::bind_front(&ReportRoutes::by_api, self)});
  routes.add("GET", "/api/v1/reports",
             {Right::administer, {"status", "limit", "cursor"}, std::bind_front(&ReportRoutes::list, self)});
  routes.add("PATCH", "/api/v1/reports/{id}",
             {Right::administer, {}, std::bind_front(&ReportRoutes::resolve, self)});
}

void add_challenge_routes(Routes& routes, const Challenges& challenges) {
  routes.add("GET", "/api/v1/challenge",
             {Right::none, {}, [&challenges](const ApiCall& call) {
                return ready<Reply>(json_response(200, challenges.make(call.now)));
              }});
}

}  // namespace linnet::api
