#include "api/native/api_call.hpp"

#include "base/unicode.hpp"

namespace linnet::api {

std::string_view ApiCall::parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &http::Parameter::name);
  return found == parameters.end() ? std::string_view() : found->value;
}

std::optional<DomainId> ApiCall::domain_named(std::string_view host) const {
  if (host.empty()) return default_domain;
  const auto url = WebUrl::parse(fmt::format("http://{}", host));
  if (!url || url->rest != "/" || url->host != bases.front().host) return std::nullopt;
  return default_domain;
}

Result<DomainId> ApiCall::chosen_domain() const {
  if (const auto domain = domain_named(parameter("domain"))) return *domain;
  return make_error(ErrorCode::not_found, "The domain {} is not one of this service's.",
                    quote(parameter("domain")));
}

Result<std::optional<DomainId>> ApiCall::domain_filter() const {
  if (parameter("domain").empty()) return std::nullopt;
  const auto domain = chosen_domain();
  if (!domain) return domain.error();
  return *domain;
}

Future<Result<Json>> ApiCall::read_object(std::size_t limit) {
  const Result<std::string> text = co_await request.body().read_all(limit);
  if (!text) co_return text.error();
  if (trim(*text).empty()) co_return invalid("The body is empty. Send a JSON object.");
  Result<Json> body = Json::parse(*text);
  if (body && body->object() == nullptr) co_return invalid("The body must be a JSON object.");
  co_return body;
}

Result<> require_known_fields(const Json& object, const std::vector<std::string_view>& known) {
  if (object.object() == nullptr) return invalid("Each item must be a JSON object.");
  for (const JsonMember& member : *object.object()) {
    if (std::ranges::find(known, member.name) != known.end()) continue;
    return invalid("This call has no field {}.{}", quote(member.name), suggest_nearest(member.name, known));
  }
  return Done{};
}

Result<const Json::Array*> bulk_items(const Json& body, std::string_view name) {
  if (const auto known = require_known_fields(body, {name}); !known) return known.error();
  const Json::Array* const items = body[name].array();
  if (items == nullptr) return invalid("\"{}\" must be an array.", name);
  if (items->size() > max_items) {
    return make_error(ErrorCode::too_large, "\"{}\" has {} entries, and the most is {}. Split the call.",
                      name, items->size(), max_items);
  }
  return items;
}

}  // namespace linnet::api
