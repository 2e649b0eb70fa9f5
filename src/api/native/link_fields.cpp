#include "api/native/link_fields.hpp"

#include "base/time_text.hpp"
#include "base/unicode.hpp"

namespace linnet::api {
namespace {

/// Reads an object's fields by their types, and keeps the first error. A field that is absent or null
/// reads as nothing.
class Fields {
 public:
  Fields(const Json& object, const std::vector<std::string_view>& known)
      : object_(object), outcome_(require_known_fields(object, known)) {}

  [[nodiscard]] const Result<>& outcome() const { return outcome_; }

  [[nodiscard]] bool is_null(std::string_view name) const {
    const Json::Object* const members = object_.object();
    return members != nullptr && std::ranges::any_of(*members, [&](const JsonMember& member) {
             return member.name == name && member.value.is_null();
           });
  }

  std::optional<std::string> text(std::string_view name) {
    if (const std::string* const text = object_[name].string()) return *text;
    return nothing(name, "a string");
  }

  std::optional<bool> boolean(std::string_view name) {
    if (const bool* const value = object_[name].boolean()) return *value;
    return nothing(name, "true or false");
  }

  std::optional<std::vector<std::string>> texts(std::string_view name) {
    const Json::Array* const items = object_[name].array();
    if (items == nullptr || !std::ranges::all_of(*items, &Json::string))
      return nothing(name, "an array of strings");
    std::vector<std::string> texts;
    for (const Json& item : *items) texts.push_back(*item.string());
    return texts;
  }

  std::optional<std::string> object_text(std::string_view name) {
    if (object_[name].object() != nullptr) return object_[name].text();
    return nothing(name, "a JSON object");
  }

  std::optional<Instant> time(std::string_view name) {
    const std::string* const text = object_[name].string();
    if (const auto time = text != nullptr ? parse_rfc3339(*text) : std::nullopt) return time;
    return nothing(name, "an RFC 3339 time with its offset, such as \"2030-01-31T12:00:00Z\"");
  }

  std::optional<RedirectType> redirect_type(std::string_view name) {
    if (const auto type = to_redirect_type(object_[name].integer().value_or(0))) return type;
    return nothing(name, "the number 301, 302, 307 or 308");
  }

  std::optional<LinkState> state(std::string_view name) {
    const std::string* const text = object_[name].string();
    const auto status = text != nullptr ? parse_status(*text) : std::nullopt;
    if (status == LinkStatus::active) return LinkState::active;
    if (status == LinkStatus::disabled) return LinkState::disabled;
    if (status == LinkStatus::quarantined) return LinkState::quarantined;
    if (status == LinkStatus::banned) return LinkState::banned;
    return nothing(name, "active, disabled, quarantined or banned");
  }

 private:
  std::nullopt_t nothing(std::string_view name, std::string_view expected) {
    if (outcome_ && !object_[name].is_null()) outcome_ = invalid("\"{}\" must be {}.", name, expected);
    return std::nullopt;
  }

  const Json& object_;
  Result<> outcome_;
};

LinkDetails read_details(Fields& fields, std::string_view target_field) {
  return {.target = fields.text(target_field),
          .title = fields.text("title"),
          .tags = fields.texts("tags"),
          .metadata = fields.object_text("metadata"),
          .expires_at = fields.time("expires_at"),
          .redirect_type = fields.redirect_type("redirect_type")};
}

}  // namespace

Result<LinkRequest> read_link_request(const Json& object, const ApiCall& call,
                                      std::string_view target_field) {
  Fields fields(object, {target_field, "title", "tags", "metadata", "expires_at", "redirect_type",
                         "custom_alias", "domain", "reuse_existing"});
  LinkRequest request{.alias = fields.text("custom_alias"),
                      .details = read_details(fields, target_field),
                      .reuse_existing = fields.boolean("reuse_existing").value_or(target_field == "url")};
  const std::string host = fields.text("domain").value_or(std::string(call.parameter("domain")));
  if (!fields.outcome()) return fields.outcome().error();
  if (!request.details.target)
    return invalid("\"{}\" is missing. Give the URL that the link leads to.", target_field);

  const auto domain = call.domain_named(host);
  if (!domain)
    return invalid("The domain {} is not one of this service's. Leave it out to use the default one.",
                   quote(host));
  request.domain = *domain;
  return request;
}

Result<EditCall> read_edit(const Json& object, const ApiCall& call, const LinkPolicy& policy) {
  for (const std::string_view fixed : {"custom_alias", "short_code", "domain"}) {
    if (!object[fixed].is_null())
      return invalid("\"{}\" cannot change, since the link may be in print. Create another link.", fixed);
  }
  Fields fields(object, {"long_url", "title", "tags", "metadata", "expires_at", "redirect_type", "status"});
  EditCall edit{call.caller, call.bases, read_details(fields, "long_url"), fields.state("status")};
  if (!fields.outcome()) return fields.outcome().error();
  for (const std::string_view needed : {"long_url", "status"}) {
    if (fields.is_null(needed)) return invalid("\"{}\" cannot be cleared: every link has one.", needed);
  }

  LinkDetails& details = edit.details;
  if (fields.is_null("title")) details.title.emplace();
  if (fields.is_null("tags")) details.tags.emplace();
  if (fields.is_null("metadata")) details.metadata.emplace();
  if (fields.is_null("expires_at")) details.expires_at = Lifecycle::never;
  if (fields.is_null("redirect_type")) details.redirect_type = policy.default_redirect_type;
  return edit;
}

}  // namespace linnet::api
