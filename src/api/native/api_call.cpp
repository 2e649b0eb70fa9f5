#include "api/native/api_call.hpp"

#include "accounts/rules/domains.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {

namespace {

Result<Json> object_in(std::string_view text) {
  if (trim(text).empty()) return invalid("The body is empty. Send a JSON object.");
  Result<Json> body = Json::parse(text);
  if (body && body->object() == nullptr) return invalid("The body must be a JSON object.");
  return body;
}

}  // namespace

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
  Result<Json> body = object_in(text);
  if (refusal_of_secrets && body && !(*body)["password"].is_null()) co_return *refusal_of_secrets;
  co_return body;
}

Future<Result<Json>> ApiCall::read_optional_object() {
  CO_TRY_ASSIGN(const std::string text, co_await request.body().read_all(max_body_bytes));
  CO_TRY(co_await admit(*this));
  co_return object_in(trim(text).empty() ? std::string_view("{}") : text);
}

Future<Result<std::string>> ApiCall::read_text_field(std::string_view name) {
  CO_TRY_ASSIGN(const Json body, co_await read_object());
  Fields fields(body, {name});
  std::string text = fields.text(name).value_or("");
  CO_TRY(fields.outcome());
  co_return text;
}

Future<Result<BulkBody>> read_bulk_body(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(FairQueue::Place place, co_await use.bulk_lane.enter(call.in_lane()));
  CO_TRY_ASSIGN(Json json, co_await call.read_object(max_bulk_body_bytes));
  CO_TRY_ASSIGN(FairQueue::Pass pass, co_await use.bulk_lane.take_turn(call.in_lane(), std::move(place)));
  CO_TRY(co_await call.admit(call));
  co_return BulkBody{std::move(pass), std::move(json)};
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
