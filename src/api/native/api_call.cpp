#include "api/native/api_call.hpp"

#include "accounts/domains.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {

std::string_view ApiCall::parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &http::Parameter::name);
  return found == parameters.end() ? std::string_view() : found->value;
}

Result<DomainId> ApiCall::chosen_domain() const {
  if (const Domain* const domain = domain_named(parameter("domain"))) return domain->domain_id();
  return no_such_domain(parameter("domain"));
}

Result<std::optional<DomainId>> ApiCall::domain_filter() const {
  if (parameter("domain").empty()) return std::nullopt;
  TRY_ASSIGN(auto domain, chosen_domain());
  return domain;
}

Future<Result<>> ApiCall::admit_with(Credentials found, Right needed) {
  credentials = std::move(found);
  right = needed;
  directory = nullptr;
  return admit(*this);
}

Future<Result<Json>> ApiCall::read_object(std::size_t limit) {
  CO_TRY_ASSIGN(const std::string text, co_await request.body().read_all(limit));
  CO_TRY(co_await admit(*this));
  if (trim(text).empty()) co_return invalid("The body is empty. Send a JSON object.");
  Result<Json> body = Json::parse(text);
  if (body && body->object() == nullptr) co_return invalid("The body must be a JSON object.");
  co_return body;
}

Result<const Json::Array*> bulk_items(const Json& body, std::string_view name, std::size_t most) {
  TRY(require_known_fields(body, {name}));
  const Json::Array* const items = body[name].array();
  if (items == nullptr) return invalid("\"{}\" must be an array.", name);
  if (items->size() > most) {
    return make_error(ErrorCode::too_large, "\"{}\" has {} entries, and the most is {}. Split the call.",
                      name, items->size(), most);
  }
  return items;
}

}  // namespace linnet::api
