#include "api/native/links/link_json.hpp"
#include "api/native/listing.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_share(JsonWriter& out, const ShownShare& shown, const ApiCall& call) {
  const SharedReport& share = shown.report;
  begin_record(out, share).name("name").string_or_null(share.name).name("kind").string(share.scope_name());
  out.name("code").string_or_null(share.code).name("tag").string_or_null(share.tag);
  out.name("domain").string_or_null(share.domain == DomainId{} ? "" : Names::of(call).host(share.domain));
  out.name("has_password").boolean(!share.password_hash.empty()).name("expires_at").time(share.expires_at);
  return out.name("status").string(shown.status);
}

Answer list_shares(const UseCases& use, ApiCall& call) {
  return list_records(call, use.manage_shares.list(call), write_share);
}

Answer create_share(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_optional_object());
  if (call.refusal_of_secrets) co_return *call.refusal_of_secrets;
  Fields fields(body, {"code", "tag", "domain", "name", "password", "expires_at"});
  ShareOrder order{.code = fields.text("code"),
                   .tag = fields.text("tag"),
                   .host = fields.text("domain"),
                   .name = fields.text("name").value_or(""),
                   .password = fields.text("password"),
                   .expires_at = fields.time("expires_at").value_or(Instant::max())};
  CO_TRY(fields.outcome());
  CO_TRY_ASSIGN(const auto issued, co_await use.manage_shares.create(call, std::move(order)));
  JsonWriter out;
  write_share(out, {issued.record, "active"}, call).name("token").string(issued.token);
  out.name("url").string(fmt::format("{}app/shared/{}", call.bases.front().text(), issued.token));
  co_return object_response(201, out);
}

Answer revoke_share(const UseCases& use, ApiCall& call) {
  return when_done(use.manage_shares.revoke(call, call.arguments.front()));
}

std::string subject_of(const OpenedReport& opened, const Names& names) {
  const SharedReport& share = opened.share;
  if (const std::optional<Link>& link = opened.link) return names.short_url(*link);
  if (!share.tag.empty()) return share.tag;
  return share.domain == DomainId{} ? opened.workspace_name : names.host(share.domain);
}

Answer shared_stats(const UseCases& use, ApiCall& call) {
  std::string password(call.request.head().field("X-Share-Password"));
  if (!password.empty() && call.refusal_of_secrets) co_return *call.refusal_of_secrets;
  CO_TRY_ASSIGN(const Timeframe timeframe, read_timeframe(call));
  CO_TRY_ASSIGN(const OpenedReport opened, co_await use.read_shared_report.open(
                                               call, call.arguments.front(), std::move(password), timeframe));
  const Names names = Names::of(call);
  JsonWriter out;
  out.begin_object().name("report").begin_object().name("name").string_or_null(opened.share.name);
  out.name("kind").string(opened.share.scope_name()).name("subject").string(subject_of(opened, names));
  out.name("expires_at").time(opened.share.expires_at).end_object();
  write_report(out, opened.report, timeframe.interval, use.read_stats, call.now);
  if (!opened.link) {
    out.name("links").begin_array();
    for (const auto& [link, count] : opened.top) {
      out.begin_object()
          .name("short_url")
          .string(names.short_url(link))
          .name("title")
          .string_or_null(link.title);
      out.name("clicks").count(count).end_object();
    }
    out.end_array();
  }
  co_return object_response(200, out);
}

}  // namespace

void add_share_routes(Routes& routes) {
  routes.add("GET", "/api/v1/shares", {Right::edit, {"limit", "cursor"}, list_shares});
  routes.add("POST", "/api/v1/shares", {Right::edit, {}, create_share});
  routes.add("DELETE", "/api/v1/shares/{id}", {Right::edit, {}, revoke_share});
  routes.add("GET", "/api/v1/shared/{token}/stats",
             {Right::none, {"from", "to", "tz", "interval", "compare"}, shared_stats});
}

}  // namespace linnet::api
