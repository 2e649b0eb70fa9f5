#include "api/responses.hpp"
#include "api/routes.hpp"
#include "api/shlink/calls.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::shlink {
namespace {

/// Clients choose their features by this: it is the oldest that has all the kinds of rule that are taken
/// here.
constexpr std::string_view spoken_version = "5.0.0";

Answer report_health(Exchange& /*exchange*/) {
  JsonWriter out;
  out.begin_object()
      .name("status")
      .string("pass")
      .name("version")
      .string(spoken_version)
      .name("links")
      .begin_object();
  out.name("about").string("https://shlink.io").name("project").string("https://github.com/shlinkio/shlink");
  co_return http::Response(200, "application/health+json", out.end_object().end_object().take());
}

Answer refuse_mercure(Exchange& /*exchange*/) {
  co_return Problem{501, "mercure-not-configured", "Mercure integration not configured",
                    "This server has no Mercure hub. Its live clicks are at /api/v1/stats/live."}
      .response();
}

struct Call {
  std::string_view method;
  /// A * stands for a code or a tag, whose slashes Shlink's clients do not escape.
  std::string_view path;
  Right right;
  Answer (*answer)(Exchange&);
};

/// The first that fits wins.
constexpr auto calls = std::to_array<Call>({
    {"GET", "health", Right::none, report_health},
    {"GET", "mercure-info", Right::known, refuse_mercure},
    {"GET", "short-urls", Right::read, list_links},
    {"POST", "short-urls", Right::create, create_link},
    {"GET", "short-urls/shorten", Right::create, shorten},
    {"GET", "short-urls/*/visits", Right::read, list_link_visits},
    {"DELETE", "short-urls/*/visits", Right::manage, delete_link_visits},
    {"GET", "short-urls/*/redirect-rules", Right::read, get_rules},
    {"POST", "short-urls/*/redirect-rules", Right::edit, set_rules},
    {"PATCH", "short-urls/*/redirect-rules", Right::edit, set_rules},
    {"GET", "short-urls/*", Right::read, get_link},
    {"PATCH", "short-urls/*", Right::edit, edit_link},
    {"DELETE", "short-urls/*", Right::edit, delete_link},
    {"GET", "visits", Right::read, summarise_visits},
    {"GET", "visits/non-orphan", Right::read, list_all_visits},
    {"GET", "visits/orphan", Right::read, list_orphan_visits},
    {"DELETE", "visits/orphan", Right::manage, delete_orphan_visits},
    {"GET", "tags", Right::read, list_tags},
    {"PUT", "tags", Right::edit, rename_tag},
    {"DELETE", "tags", Right::edit, delete_tags},
    {"GET", "tags/stats", Right::read, list_tag_stats},
    {"GET", "tags/*/visits", Right::read, list_tag_visits},
    {"GET", "domains", Right::read, list_domains},
    {"PATCH", "domains/redirects", Right::manage, edit_domain},
    {"GET", "domains/*/visits", Right::read, list_domain_visits},
});

/// What stands for the *, if the path fits.
std::optional<std::string> subject_in(std::string_view path, std::string_view pattern) {
  if (!contains(pattern, '*')) return path == pattern ? std::optional<std::string>("") : std::nullopt;
  const auto [start, end] = cut(pattern, '*');
  if (path.size() < pattern.size() || !path.starts_with(start) || !path.ends_with(end)) return std::nullopt;
  return percent_decode(path.substr(start.size(), path.size() - start.size() - end.size()));
}

http::Response missing_key(bool is_in_query) {
  Problem problem{401, "missing-authentication", "Invalid authorization",
                  "Send one of this server's API keys."};
  problem.members = {
      {is_in_query ? "param" : "expectedHeaders", is_in_query ? R"("apiKey")" : R"(["X-Api-Key"])"}};
  return problem.response();
}

Answer serve(const Call& wanted, Exchange& exchange) {
  ApiCall& call = exchange.call;
  const http::RequestHead& head = call.request.head();
  if (wanted.right != Right::none) {
    const bool is_in_query = wanted.answer == shorten;
    Credentials key{Credentials::Kind::bearer,
                    std::string(is_in_query ? call.parameter("apiKey") : head.field("X-Api-Key"))};
    if (key.token.empty()) co_return missing_key(is_in_query);
    const Result<> admitted = co_await call.admit_with(std::move(key), wanted.right);
    if (!admitted && admitted.error().code == ErrorCode::forbidden && wanted.path == "tags" &&
        wanted.method != "GET")
      co_return Problem{403, "forbidden-tag-operation", "Forbidden tag operation", admitted.error().message}
          .response();
    CO_TRY(admitted);
  }
  if (wanted.method != "GET" && wanted.method != "DELETE") {
    CO_TRY_ASSIGN(const std::string text, co_await call.request.body().read_all(max_body_bytes));
    CO_TRY(co_await call.admit(call));
    Result<Json> body = Json::parse(trim(text).empty() ? "{}" : text);
    if (!body || body->object() == nullptr)
      co_return Problem{400, "malformed-request-body", "Malformed request body",
                        body ? "The body must be a JSON object." : body.error().message}
          .response();
    exchange.body = Input(std::move(*body));
  }
  co_return co_await wanted.answer(exchange);
}

Answer dispatch(const UseCases& use, ApiCall& call) {
  const http::RequestHead& head = call.request.head();
  // The base's own path may or may not come first.
  const std::string_view base = call.bases.front().rest;
  std::string_view path =
      cut(head.path.substr(head.path.starts_with(fmt::format("{}rest/", base)) ? base.size() : 1), '/').after;
  if (const auto [version, rest] = cut(path, '/'); version == "v1" || version == "v2" || version == "v3")
    path = rest;
  else if (path != "health")
    path = "";

  for (const Call& one : calls) {
    std::optional<std::string> subject = subject_in(path, one.path);
    if (!subject || one.method != (head.method == "HEAD" ? "GET" : head.method)) continue;
    if (one.right == Right::create) Trace::describe(Service::create);
    if (contains(one.path, "visits")) Trace::describe(Service::analytics);
    Exchange exchange{use, call, std::move(*subject), Input::of_query(call.parameters), Input(Json())};
    Result<http::Response> answered = co_await serve(one, exchange);
    if (answered) co_return answered;
    http::Response response = Problem::of(answered.error()).response();
    add_error_fields(response, answered.error().code, answered.error().retry_after);
    co_return response;
  }
  co_return Problem{404, "not-found", "Not Found",
                    fmt::format("Shlink's API has no {} {}.", printable(head.method), quote(head.path))}
      .response();
}

}  // namespace

}  // namespace linnet::api::shlink

void linnet::api::add_shlink_routes(Routes& routes) {
  for (const std::string_view method : {"GET", "POST", "PUT", "PATCH", "DELETE"})
    routes.add(method, "/rest/*", {.right = Right::none, .action = shlink::dispatch, .is_foreign = true});
}
