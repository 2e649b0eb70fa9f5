#include <algorithm>

#include "api/native/links/link_fields.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet::api {
namespace {

/// The three ways to create one link.
enum class Dialect : std::uint8_t { native, v1_links, shorten };

Result<std::string> idempotency_key(const ApiCall& call, const Json& in_body) {
  constexpr std::size_t longest = 255;
  const std::string_view in_header = call.request.head().field("Idempotency-Key");
  if (!in_body.is_null() && in_body.string() == nullptr)
    return invalid("\"idempotency_key\" must be a string.");
  const std::string_view key = in_body.is_null() ? in_header : *in_body.string();
  if (!in_header.empty() && key != in_header)
    return invalid("The idempotency keys in the header and the body differ. Give one.");
  if (key.size() > longest || !is_utf8(key) || has_control_character(key)) {
    return invalid("An idempotency key is text of up to {} bytes.", longest);
  }
  return std::string(key);
}

/// Covers all that decides what an item creates. Of a password it has only that there is one, since a quick
/// hash of it would be quick to guess from.
std::string fingerprint(const ApiCall& call, std::string_view route, Json item) {
  const bool has_password = !item.extract("password").is_null();
  return digest(fmt::format("{}\n{}\n{}\n{}\n{}", route, static_cast<RecordId>(call.caller.workspace),
                            call.parameter("domain"), has_password, item.canonical_text()));
}

/// Takes the solved challenge out of the body, so that a repeat with a new one is the same call.
std::string take_proof(Json& body) {
  const Json proof = body.extract("altcha");
  return proof.string() == nullptr ? "" : *proof.string();
}

/// Only a reused link can have clicks, so a plain create never waits for the click store.
Future<LinkJson> json_for(const CreateAnswers& answers, const UseCases& use, const ApiCall& call) {
  std::vector<const Link*> reused;
  for (const Result<Created>& created : answers) {
    if (created && created->was_reused) reused.push_back(&created->link);
  }
  return LinkJson::with_totals_of(std::move(reused), use, call);
}

Answer show_created(Dialect dialect, Future<Result<CreateAnswers>> coming, const UseCases& use,
                    const ApiCall& call) {
  CO_TRY_ASSIGN(const CreateAnswers answers, co_await coming);
  if (!answers.front()) co_return answers.front().error();
  const Created& created = *answers.front();
  const LinkJson json = co_await json_for(answers, use, call);
  JsonWriter out;
  json.begin(out, created);
  if (dialect == Dialect::v1_links) out.name("code").string(created.link.code.text());
  http::Response response = object_response(created.was_reused ? 200 : 201, out);
  response.add_field("ETag", etag_of(created.link));
  if (created.is_replay) response.add_field("Idempotent-Replayed", "true");
  co_return response;
}

Answer create_one(Dialect dialect, const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(Json body, co_await call.read_object());
  CreateOrder order;
  CO_TRY_ASSIGN(
      order.idempotency_key,
      idempotency_key(call, dialect == Dialect::v1_links ? body.extract("idempotency_key") : Json()));
  order.proof = take_proof(body);
  order.items.push_back(read_link_request(body, call, dialect == Dialect::shorten ? "url" : "long_url"));
  if (!order.idempotency_key.empty()) order.fingerprints.push_back(fingerprint(call, "one", body));
  co_return co_await show_created(dialect, use.create_links.create(call, std::move(order)), use, call);
}

Answer duplicate(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(Json body, co_await call.read_optional_object());
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  CreateOrder order{.proof = take_proof(body)};
  CO_TRY_ASSIGN(order.idempotency_key, idempotency_key(call, Json()));
  order.items.push_back(read_overrides(body, call));
  if (!order.idempotency_key.empty())
    order.fingerprints.push_back(fingerprint(call, "duplicate " + name.code, body));
  co_return co_await show_created(Dialect::native, use.duplicate_link.duplicate(call, name, std::move(order)),
                                  use, call);
}

Answer create_many(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(BulkBody bulk, co_await read_bulk_body(use, call));
  Json& body = bulk.json;
  CreateOrder order{.proof = take_proof(body)};
  CO_TRY_ASSIGN(const Json::Array* const items, bulk_items(body, "items"));
  CO_TRY_ASSIGN(order.idempotency_key, idempotency_key(call, Json()));
  for (const Json& item : *items) {
    order.items.push_back(read_link_request(item, call));
    if (!order.idempotency_key.empty()) order.fingerprints.push_back(fingerprint(call, "bulk", item));
  }
  CO_TRY_ASSIGN(const CreateAnswers answers, co_await use.create_links.create(call, std::move(order)));
  const auto is_limited = [](const Result<Created>& one) {
    return !one && one.error().code == ErrorCode::rate_limited;
  };
  if (!answers.empty() && std::ranges::all_of(answers, is_limited)) co_return answers.front().error();

  const LinkJson json = co_await json_for(answers, use, call);
  JsonWriter out;
  begin_page(out);
  for (const Result<Created>& created : answers) {
    if (created) {
      json.begin(out, *created).end_object();
    } else {
      write_error(out, created.error());
    }
  }
  co_return object_response(200, out.end_array());
}

}  // namespace

void add_create_routes(Routes& routes) {
  routes.add("POST", "/api/v1/urls",
             {Right::create, {"domain"}, std::bind_front(create_one, Dialect::native)});
  routes.add("POST", "/v1/links",
             {Right::create, {"domain"}, std::bind_front(create_one, Dialect::v1_links)});
  routes.add("POST", "/shorten", {Right::create, {"domain"}, std::bind_front(create_one, Dialect::shorten)});
  routes.add("POST", "/api/v1/urls/bulk", {Right::create, {"domain"}, create_many});
  routes.add("POST", "/api/v1/urls/{code}/duplicate", {Right::edit, {"domain"}, duplicate});
}

}  // namespace linnet::api
