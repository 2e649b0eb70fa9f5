#include "api/native/links/create_routes.hpp"

#include "api/native/links/link_fields.hpp"
#include "api/native/links/link_json.hpp"
#include "api/responses.hpp"
#include "base/text/unicode.hpp"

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
Origin take_origin(const ApiCall& call, Json& body) {
  const Json proof = body.extract("altcha");
  return {call.request.client().address, proof.string() == nullptr ? "" : *proof.string()};
}

class CreateRoutes {
 public:
  CreateRoutes(LinkService& links, ClickStore& clicks) : links_(&links), clicks_(&clicks) {}

  Answer create_one(ApiCall& call, Dialect dialect) const {
    Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    auto key =
        idempotency_key(call, dialect == Dialect::v1_links ? body->extract("idempotency_key") : Json());
    if (!key) co_return key.error();

    CreateCall creation{call.caller, call.bases, std::move(*key), {}, take_origin(call, *body)};
    creation.items.push_back(
        {read_link_request(*body, call, dialect == Dialect::shorten ? "url" : "long_url"),
         creation.idempotency_key.empty() ? "" : fingerprint(call, "one", *body)});
    const auto outcomes = co_await links_->create(std::move(creation));
    if (!outcomes) co_return outcomes.error();
    const Result<Created>& created = outcomes->front();
    if (!created) co_return created.error();

    const LinkJson json = co_await json_for(*outcomes, call);
    JsonWriter out;
    json.begin(out, *created);
    if (dialect == Dialect::v1_links) out.name("code").string(created->link.code.text());
    http::Response response = json_response(created->was_reused ? 200 : 201, out.end_object().take());
    if (created->is_replay) response.add_field("Idempotent-Replayed", "true");
    co_return response;
  }

  Answer create_many(ApiCall& call) const {
    Result<Json> body = co_await call.read_object(max_bulk_body_bytes);
    if (!body) co_return body.error();
    Origin origin = take_origin(call, *body);
    const auto items = bulk_items(*body, "items");
    if (!items) co_return items.error();
    auto key = idempotency_key(call, Json());
    if (!key) co_return key.error();

    CreateCall creation{call.caller, call.bases, std::move(*key), {}, std::move(origin)};
    for (const Json& item : **items) {
      creation.items.push_back({read_link_request(item, call),
                                creation.idempotency_key.empty() ? "" : fingerprint(call, "bulk", item)});
    }
    const auto outcomes = co_await links_->create(std::move(creation));
    if (!outcomes) co_return outcomes.error();

    const auto is_limited = [](const Result<Created>& one) {
      return !one && one.error().code == ErrorCode::rate_limited;
    };
    if (!outcomes->empty() && std::ranges::all_of(*outcomes, is_limited)) co_return outcomes->front().error();
    const LinkJson json = co_await json_for(*outcomes, call);
    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (const Result<Created>& created : *outcomes) {
      if (created) {
        json.begin(out, *created).end_object();
      } else {
        write_error(out, created.error());
      }
    }
    co_return json_response(200, out.end_array().end_object().take());
  }

 private:
  /// Only a reused link can have clicks, so a plain create never waits for the click store.
  [[nodiscard]] Future<LinkJson> json_for(const std::vector<Result<Created>>& outcomes,
                                          const ApiCall& call) const {
    std::vector<const Link*> reused;
    for (const Result<Created>& created : outcomes) {
      if (created && created->was_reused) reused.push_back(&created->link);
    }
    return LinkJson::with_totals_of(std::move(reused), *clicks_, call);
  }

  LinkService* links_;
  ClickStore* clicks_;
};

}  // namespace

void add_create_routes(Routes& routes, LinkService& links, ClickStore& clicks) {
  const CreateRoutes self(links, clicks);
  const auto one = [&](Dialect dialect) {
    return Route{
        Right::create, {"domain"}, [self, dialect](ApiCall& call) { return self.create_one(call, dialect); }};
  };
  routes.add("POST", "/api/v1/urls", one(Dialect::native));
  routes.add("POST", "/v1/links", one(Dialect::v1_links));
  routes.add("POST", "/shorten", one(Dialect::shorten));
  routes.add("POST", "/api/v1/urls/bulk",
             {Right::create, {"domain"}, std::bind_front(&CreateRoutes::create_many, self)});
}

}  // namespace linnet::api
