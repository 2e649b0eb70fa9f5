#include "api/native/api_call.hpp"

#include "accounts/domains.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {

std::string_view ApiCall::parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &http::Parameter::name);
  return found == parameters.end() ? std::string_view() : found->value;
}

const Domain* ApiCall::domain_named(std::string_view host) const {
  const Domain* domain = nullptr;
  if (host.empty()) {
    domain = directory->find<Domain>(caller.domain.value_or(default_domain));
  } else if (const auto url = WebUrl::parse(fmt::format("http://{}", printable(host)));
             url && url->rest == "/") {
    domain = url->host == bases.front().host
                 ? &directory->the_default_domain()
                 : directory->custom_domain(check_host_name(url->host.text()).value_or(""));
  }
  return domain != nullptr && may_use(caller, *domain) ? domain : nullptr;
}

Result<DomainId> ApiCall::chosen_domain() const {
  if (const Domain* const domain = domain_named(parameter("domain"))) return domain->domain_id();
  return make_error(ErrorCode::not_found, "The domain {} is not one of yours.", quote(parameter("domain")));
}

Result<std::optional<DomainId>> ApiCall::domain_filter() const {
  if (parameter("domain").empty()) return caller.domain;
  const auto domain = chosen_domain();
  if (!domain) return domain.error();
  return *domain;
}

Future<Result<>> ApiCall::admit_with(Credentials found, Right needed) {
  credentials = std::move(found);
  right = needed;
  directory = nullptr;
  return admit(*this);
}

Future<Result<Json>> ApiCall::read_object(std::size_t limit) {
  const Result<std::string> text = co_await request.body().read_all(limit);
  if (!text) co_return text.error();
  const Result<> admitted = co_await admit(*this);
  if (!admitted) co_return admitted.error();
  if (trim(*text).empty()) co_return invalid("The body is empty. Send a JSON object.");
  Result<Json> body = Json::parse(*text);
  if (body && body->object() == nullptr) co_return invalid("The body must be a JSON object.");
  co_return body;
}

Result<const Json::Array*> bulk_items(const Json& body, std::string_view name, std::size_t most) {
  if (const auto known = require_known_fields(body, {name}); !known) return known.error();
  const Json::Array* const items = body[name].array();
  if (items == nullptr) return invalid("\"{}\" must be an array.", name);
  if (items->size() > most) {
    return make_error(ErrorCode::too_large, "\"{}\" has {} entries, and the most is {}. Split the call.",
                      name, items->size(), most);
  }
  return items;
}

}  // namespace linnet::api
