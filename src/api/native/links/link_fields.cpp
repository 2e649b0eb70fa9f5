#include "api/native/links/link_fields.hpp"

#include "accounts/domains.hpp"
#include "base/json/json_fields.hpp"
#include "base/text/unicode.hpp"
#include "links/model/link_record.hpp"

namespace linnet::api {
namespace {

std::vector<std::string_view> detail_fields_and(std::vector<std::string_view> names) {
  names.insert(names.end(), {"title", "tags", "metadata", "expires_at", "redirect_type", "starts_at",
                             "max_clicks", "password", "forward_query", "forward_path", "rules", "split"});
  return names;
}

std::optional<LinkState> parse_state(const Json& value) {
  const auto status = value.string() != nullptr ? parse_status(*value.string()) : std::nullopt;
  if (status == LinkStatus::active) return LinkState::active;
  if (status == LinkStatus::disabled) return LinkState::disabled;
  if (status == LinkStatus::quarantined) return LinkState::quarantined;
  if (status == LinkStatus::banned) return LinkState::banned;
  return std::nullopt;
}

LinkDetails read_details(Fields& fields, std::string_view target_field) {
  constexpr std::int64_t most_clicks = 1'000'000'000'000;
  const auto redirect_type = [](const Json& value) { return to_redirect_type(value.integer().value_or(0)); };
  // An empty one, from a script's unset variable, would leave the link open.
  const auto password = [](const Json& value) {
    return value.string() != nullptr && !value.string()->empty() ? std::optional(*value.string())
                                                                 : std::nullopt;
  };
  return {.target = fields.text(target_field),
          .title = fields.text("title"),
          .tags = fields.texts("tags"),
          .metadata = fields.object_text("metadata"),
          .expires_at = fields.time("expires_at"),
          .redirect_type = fields.parsed("redirect_type", "the number 301, 302, 307 or 308", redirect_type),
          .starts_at = fields.time("starts_at"),
          .max_clicks = fields.number("max_clicks", 1, most_clicks),
          .password = fields.parsed("password", "a string that is not empty, or null for none", password),
          .forward_query = fields.boolean("forward_query"),
          .forward_path = fields.boolean("forward_path"),
          .rules = fields.list("rules", read_rule),
          .split = fields.list("split", read_variant)};
}

}  // namespace

Result<LinkRequest> read_link_request(const Json& object, const ApiCall& call,
                                      std::string_view target_field) {
  Fields fields(object, detail_fields_and({target_field, "custom_alias", "domain", "reuse_existing"}));
  LinkRequest request{.alias = fields.text("custom_alias"),
                      .details = read_details(fields, target_field),
                      .reuse_existing = fields.boolean("reuse_existing").value_or(target_field == "url")};
  const std::string host = fields.text("domain").value_or(std::string(call.parameter("domain")));
  if (!fields.outcome()) return fields.outcome().error();
  if (!request.details.target)
    return invalid("\"{}\" is missing. Give the URL that the link leads to.", target_field);

  const Domain* const domain = call.domain_named(host);
  if (domain == nullptr)
    return invalid("The domain {} is not one of yours, or is not verified yet.", quote(host));
  if (request.alias && !may_choose_alias(call.caller, *domain))
    return forbidden(
        "This domain's alias policy does not let you choose an alias. Leave \"custom_alias\" out.");
  request.domain = domain->domain_id();
  return request;
}

Result<EditCall> read_edit(const Json& object, const ApiCall& call, const LinkPolicy& policy) {
  for (const std::string_view fixed : {"custom_alias", "short_code", "domain"}) {
    if (!object[fixed].is_null())
      return invalid("\"{}\" cannot change, since the link may be in print. Create another link.", fixed);
  }
  Fields fields(object, detail_fields_and({"long_url", "status"}));
  EditCall edit{call.caller, call.bases, read_details(fields, "long_url"),
                fields.parsed("status", "active, disabled, quarantined or banned", parse_state)};
  if (!fields.outcome()) return fields.outcome().error();
  for (const std::string_view needed : {"long_url", "status"}) {
    if (fields.is_null(needed)) return invalid("\"{}\" cannot be cleared: every link has one.", needed);
  }

  const auto clear = [&]<class T>(std::string_view name, std::optional<T>& detail,
                                  std::type_identity_t<T> cleared) {
    if (fields.is_null(name)) detail = std::move(cleared);
  };
  LinkDetails& details = edit.details;
  clear("title", details.title, {});
  clear("tags", details.tags, {});
  clear("metadata", details.metadata, {});
  clear("expires_at", details.expires_at, Lifecycle::never);
  clear("redirect_type", details.redirect_type, policy.default_redirect_type);
  clear("starts_at", details.starts_at, LinkOptions::always);
  clear("max_clicks", details.max_clicks, 0);
  clear("password", details.password, {});
  clear("forward_query", details.forward_query, policy.forwards_query);
  clear("forward_path", details.forward_path, false);
  clear("rules", details.rules, {});
  clear("split", details.split, {});
  return edit;
}

}  // namespace linnet::api
