#include "api/native/native_api.hpp"

#include "api/errors.hpp"
#include "base/unicode.hpp"

namespace linnet::api {
namespace {

/// A misspelt ?domain= could change the wrong link, so no parameter is passed over.
Result<std::vector<http::Parameter>> read_parameters(std::string_view query, const Route& route) {
  std::vector<http::Parameter> parameters = http::parse_query(query);
  for (const auto& [name, value] : parameters) {
    if (name != "workspace" && std::ranges::find(route.parameters, name) == route.parameters.end()) {
      return invalid("This call has no parameter {}.{}", quote(name),
                     suggest_nearest(name, route.parameters));
    }
    if (std::ranges::count(parameters, name, &http::Parameter::name) > 1)
      return invalid("The parameter \"{}\" is given twice.", name);
    if (!is_utf8(value) || has_control_character(value))
      return invalid("The parameter \"{}\" is not plain UTF-8 text.", name);
    if (name == "workspace" && !value.empty() && value != first_workspace_name) {
      return make_error(ErrorCode::not_found, "You have no workspace named {}.", quote(value));
    }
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

}  // namespace

NativeApi::NativeApi(Routes routes, AdminKey admin_key, const BaseUrl& base_url, std::size_t threads)
    : routes_(std::move(routes)),
      admin_key_(std::move(admin_key)),
      base_url_(base_url),
      threads_("api", threads) {}

Future<http::Response> NativeApi::answer(http::Request request) {
  co_await MoveTo(threads_);
  const http::RequestHead& head = request.head();
  Routes::Match match = routes_.match(head.method, base_url_.route_path(head.path));
  if (match.action == nullptr) co_return no_route(head.path, match.allowed);
  const Result<Caller> caller = authenticate(head);
  if (!caller) co_return error_response(caller.error());
  auto parameters = read_parameters(head.query, *match.action);
  if (!parameters) co_return error_response(parameters.error());

  std::vector<WebUrl> bases = base_url_.bases_for(request);
  ApiCall call{std::move(request), *caller, std::move(bases), std::move(match.arguments),
               std::move(*parameters)};
  Result<http::Response> response = co_await match.action->action(call);
  if (!response) co_return error_response(response.error());
  co_return std::move(*response);
}

Result<Caller> NativeApi::authenticate(const http::RequestHead& head) const {
  const auto [scheme, token] = cut(head.field("Authorization"), ' ');
  if (!equals_ignoring_case(scheme, "Bearer")) {
    return make_error(ErrorCode::unauthorized,
                      "Send an API key, as \"Authorization: Bearer KEY\". The first one is in the data "
                      "directory's admin.key.");
  }
  if (const auto caller = admin_key_.authenticate(trim(token))) return *caller;
  return make_error(ErrorCode::unauthorized, "The API key is not one that this server knows.");
}

}  // namespace linnet::api
