#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "accounts/directory.hpp"
#include "accounts/identity/authenticator.hpp"
#include "base/json/json_fields.hpp"
#include "http/request.hpp"
#include "http/response.hpp"
#include "http/router.hpp"
#include "links/model/ids.hpp"
#include "links/targets/web_url.hpp"
#include "usecases/use_cases.hpp"

namespace linnet::api {

inline constexpr std::size_t max_body_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_bulk_body_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_items = 1000;

/// A request to the API from a known caller, with its route's parameters checked.
struct ApiCall : CallContext {
  http::Request request;
  /// What stood for the placeholders in the route's path. These may be any bytes.
  std::vector<std::string> arguments;
  std::vector<http::Parameter> parameters;

  Credentials credentials;
  Right right = Right::none;
  /// The accounts', from before the caller was admitted.
  std::uint64_t generation = 0;
  /// Checks the credentials and the right, and sets the caller.
  std::function<Future<Result<>>(ApiCall&)> admit;
  /// Set if the request came in the clear, and so may have no password.
  std::optional<Error> refusal_of_secrets;

  /// UTF-8. Empty if it was not given.
  [[nodiscard]] std::string_view parameter(std::string_view name) const;

  /// The domain that ?domain= picks.
  [[nodiscard]] Result<DomainId> chosen_domain() const;
  /// The same, and nothing if there is no ?domain=.
  [[nodiscard]] Result<std::optional<DomainId>> domain_filter() const;

  /// For a foreign route, which finds its own credentials.
  Future<Result<>> admit_with(Credentials found, Right needed);

  /// The body, which must be a JSON object. It may be slow to come, so the caller is then admitted again.
  Future<Result<Json>> read_object(std::size_t limit = max_body_bytes);
  /// The same for a call that needs none of its fields, and may have no body.
  Future<Result<Json>> read_optional_object();
  /// The one text that the body has, or an empty one.
  Future<Result<std::string>> read_text_field(std::string_view name);
};

using Answer = Future<Result<http::Response>>;

struct Route {
  Right right;
  /// The query parameters that it takes, besides "workspace".
  std::vector<std::string_view> parameters;
  /// It translates the call for a use case, and the outcome into a response. The call outlives the answer.
  std::function<Answer(const UseCases&, ApiCall&)> action;
  /// It speaks another's protocol: it takes any parameters, and starts with no credentials.
  bool is_foreign = false;
  /// Further query parameters, which may each be given many times.
  std::vector<std::string_view> repeatable;
};

using Routes = http::Router<Route>;

/// A bulk call's body, and the turn that the call keeps until it is answered.
struct BulkBody {
  FairQueue::Pass pass;
  Json json;
};

/// Waits in the lane of bulk calls. A call that waits has not read its body, and so holds little memory.
Future<Result<BulkBody>> read_bulk_body(const UseCases& use, ApiCall& call);

/// The array that is a bulk call's only field.
Result<const Json::Array*> bulk_items(const Json& body, std::string_view name, std::size_t most = max_items);

}  // namespace linnet::api
