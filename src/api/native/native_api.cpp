#include "api/native/native_api.hpp"

#include "api/app/app_files.hpp"
#include "api/native/cookies.hpp"
#include "api/responses.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

/// A misspelt ?domain= could change the wrong link, so no parameter is passed over.
Result<std::vector<http::Parameter>> read_parameters(std::string_view query, const Route& route) {
  std::vector<http::Parameter> parameters = http::parse_query(query);
  if (route.is_foreign) return parameters;
  for (auto& [name, value] : parameters) {
    // A search is often pasted.
    if (name == "q") std::ranges::replace_if(value, [](char c) { return is_one_of(c, "\t\r\n"); }, ' ');
    const bool may_repeat = std::ranges::count(route.repeatable, name) > 0;
    if (name != "workspace" && !may_repeat && std::ranges::count(route.parameters, name) == 0) {
      std::vector<std::string_view> known = route.parameters;
      known.insert(known.end(), route.repeatable.begin(), route.repeatable.end());
      return invalid("This call has no parameter {}.{}", quote(name), suggest_nearest(name, known));
    }
    if (!may_repeat && std::ranges::count(parameters, name, &http::Parameter::name) > 1)
      return invalid("The parameter \"{}\" is given twice.", name);
    if (!is_utf8(value) || has_control_character(value))
      return invalid("The parameter \"{}\" is not plain UTF-8 text.", name);
  }
  return parameters;
}

http::Response no_route(std::string_view path, const std::string& allowed) {
  if (allowed.empty()) {
    return error_response(make_error(ErrorCode::not_found,
                                     "The API has no path {}. In a path, a / inside a code is sent as %2F.",
                                     quote(path)));
  }
  http::Response response =
      error_response(make_error(ErrorCode::method_not_allowed, "This path takes only {}.", allowed));
  response.add_field("Allow", allowed);
  return response;
}

http::Response preflight_response(const std::string& allowed) {
  http::Response response = no_content();
  response.add_field("Access-Control-Allow-Methods", allowed);
  response.add_field("Access-Control-Allow-Headers",
                     "Authorization, Content-Type, Idempotency-Key, If-Match, Prefer, X-Api-Key, "
                     "X-Share-Password, traceparent, tracestate");
  response.add_field("Access-Control-Max-Age", "3600");
  return response;
}

/// Whether a call may bring a secret in some other way than as its credentials.
bool may_bring_secret(const Route& route, std::string_view method, std::string_view path) {
  if (route.is_foreign) return !path.ends_with("/health");
  return route.right == Right::none && method != "GET" && method != "HEAD" && path != "/api/v1/reports" &&
         path != "/app/report";
}

Service service_of(std::string_view method, std::string_view pattern) {
  // The checks wait for other machines, which says nothing of how fast the API is.
  const bool is_check = pattern == "/api/v1/doctor" || pattern == "/api/v1/domains/{host}/status" ||
                        pattern == "/api/v1/domains/{host}/check";
  if (pattern == "/metrics" || is_check) return Service::other;
  if (method == "POST" && (pattern == "/api/v1/urls" || pattern == "/api/v1/urls/bulk" ||
                           pattern == "/v1/links" || pattern == "/shorten"))
    return Service::create;
  return contains(pattern, "/stats") || pattern.ends_with("/clicks") ? Service::analytics : Service::api;
}

}  // namespace

NativeApi::NativeApi(Routes routes, const UseCases& use_cases, Accounts& accounts, AccessPolicy policy,
                     const BaseUrl& base_url, const Clock& clock, std::size_t threads)
    : routes_(std::move(routes)),
      use_(use_cases),
      accounts_(accounts),
      policy_(std::move(policy)),
      base_url_(base_url),
      clock_(clock),
      threads_("api", threads) {}

Future<http::Response> NativeApi::answer(http::Request request) {
  co_await MoveTo(threads_);
  const http::RequestHead& head = request.head();
  const std::string origin(allows_origin(head.field("Origin")) ? head.field("Origin") : "");
  const std::string path = base_url_.route_path(head.path);
  Routes::Match match = routes_.match(head.method, path);
  http::Response response;
  if (match.action != nullptr) {
    Trace::describe(service_of(head.method, match.pattern), match.pattern);
    Result<http::Response> answered = co_await call(std::move(request), std::move(match));
    response = answered ? std::move(*answered) : error_response(answered.error());
  } else if (constexpr std::string_view app = "/app/";
             path.starts_with(app) && (head.method == "GET" || head.method == "HEAD")) {
    Trace::describe(Service::other, "/app/*");
    response = app_response(path.substr(app.size()), base_url_.url().rest, head);
  } else if (head.method == "OPTIONS" && !origin.empty() && !match.allowed.empty()) {
    response = preflight_response(match.allowed);
  } else {
    response = no_route(head.path, match.allowed);
  }
  response.forbid_caching_by_default();
  if (!policy_.cors_origins.empty()) response.add_field("Vary", "Origin");
  if (!origin.empty()) {
    response.add_field("Access-Control-Allow-Origin", origin);
    response.add_field("Access-Control-Expose-Headers",
                       "ETag, Idempotent-Replayed, Retry-After, X-Request-Id");
  }
  co_return response;
}

Answer NativeApi::call(http::Request request, Routes::Match match) {
  const Route& route = *match.action;
  auto parameters = read_parameters(request.head().query, route);
  CallContext context{.bases = base_url_.bases_for(request),
                      .base_host = base_url_.url().host.text(),
                      .client = request.client(),
                      .departure = request.departure()};
  ApiCall call{std::move(context), std::move(request), std::move(match.arguments)};
  if (parameters) call.parameters = std::move(*parameters);

  call.right = route.right;
  call.admit = std::bind_front(&NativeApi::admit_call, this);
  const std::string path = base_url_.route_path(call.request.head().path);
  if (!route.is_foreign) call.credentials = credentials_in(call.request.head(), path, call.bases.front());
  if (base_url_.is_in_the_clear(call.request)) {
    call.refusal_of_secrets = base_url_.refusal_in_the_clear();
    if (call.credentials.kind != Credentials::Kind::none ||
        may_bring_secret(route, call.request.head().method, path))
      co_return *call.refusal_of_secrets;
  }
  // A key or a domain may have come from another node a moment ago. The metrics must answer while the store
  // hangs, and any other call will meet an outage by itself.
  if (policy_.has_peers && path != "/metrics") std::ignore = co_await accounts_.catch_up();
  CO_TRY(co_await call.admit(call));
  CO_TRY(parameters);

  Result<http::Response> response = co_await route.action(use_, call);
  if (response && response->is_streamed()) {
    const std::string workspace(call.parameter("workspace"));
    const auto source = std::make_shared<http::BodySource>(response->take_source());
    response->stream_from([=, this, credentials = call.credentials, right = call.right, from = call.client] {
      return next_piece([source] { return (*source)(); }, credentials, workspace, right, from);
    });
  }
  co_return response;
}

Future<Result<>> NativeApi::admit_call(ApiCall& call) {
  const std::uint64_t generation = accounts_.generation();
  const bool is_fresh =
      call.directory != nullptr && call.generation == generation && clock_.now() - call.now < Seconds(1);
  if (is_fresh) co_return Done{};
  CO_TRY_ASSIGN(Authenticated admission,
                co_await use_.admit_caller.admit(call.credentials, call.parameter("workspace"), call.right,
                                                 call.client));
  call.caller = admission.caller;
  call.workspace_name = std::move(admission.workspace_name);
  call.session = std::move(admission.session);
  call.generation = generation;
  if (call.directory == nullptr)
    call.request.body().charge_to(call.caller.id == anonymous_caller ? strangers_bodies_ : callers_bodies_);

  call.directory = accounts_.directory();
  call.now = clock_.now();
  co_return Done{};
}

/// A stream's pieces are made here too, and it ends when its key does.
Future<Result<http::BodyPiece>> NativeApi::next_piece(http::BodySource source, Credentials credentials,
                                                      std::string workspace, Right right, Remote from) {
  co_await MoveTo(threads_);
  Result<http::BodyPiece> piece = co_await source();
  CO_TRY(co_await use_.admit_caller.identify(credentials, workspace, right, from));
  co_return piece;
}

bool NativeApi::allows_origin(std::string_view origin) const {
  return !origin.empty() && std::ranges::all_of(origin, is_visible) &&
         std::ranges::any_of(policy_.cors_origins,
                             [&](const std::string& one) { return one == "*" || one == origin; });
}

}  // namespace linnet::api
