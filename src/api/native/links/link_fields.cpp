#include "api/native/links/link_fields.hpp"

#include "accounts/rules/domains.hpp"
#include "base/json/json_fields.hpp"
#include "base/text/unicode.hpp"
#include "links/fields/settings_json.hpp"

namespace linnet::api {
namespace {

/// `target_field` is the name under which the route takes the URL.
std::string_view name_in_body(const LinkField& field, std::string_view target_field) {
  return field.name == "long_url" ? target_field : field.name;
}

std::vector<std::string_view> link_fields_and(std::initializer_list<std::string_view> others,
                                              std::string_view target_field) {
  std::vector<std::string_view> names;
  names.reserve(link_fields().size() + others.size());
  for (const LinkField* const field : link_fields()) names.push_back(name_in_body(*field, target_field));
  names.insert(names.end(), others);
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

LinkDetails read_details(const Json& object, Fields& fields, std::string_view target_field) {
  LinkDetails details;
  for (const LinkField* const field : link_fields()) {
    const std::string_view name = name_in_body(*field, target_field);
    if (!object[name].is_null()) details.read(*field, fields, name);
  }
  return details;
}

Result<> clear_nulls(const Fields& fields, LinkDetails& details) {
  for (const std::string_view needed : {"long_url", "status"}) {
    if (fields.is_null(needed)) return invalid("\"{}\" cannot be cleared: every link has one.", needed);
  }
  for (const LinkField* const field : link_fields()) {
    if (fields.is_null(field->name)) details.clear(*field);
  }
  return Done{};
}

Result<LinkRequest> read_request(const Json& object, const ApiCall& call, std::string_view target_field) {
  Fields fields(object, link_fields_and({"custom_alias", "domain", "reuse_existing"}, target_field));
  LinkRequest request{.alias = fields.text("custom_alias"),
                      .details = read_details(object, fields, target_field),
                      .reuse_existing = fields.boolean("reuse_existing").value_or(target_field == "url")};
  const std::string host = fields.text("domain").value_or(std::string(call.parameter("domain")));
  TRY(fields.outcome());
  const Domain* const domain = call.domain_named(host);
  if (domain == nullptr)
    return invalid("The domain {} is not one of yours, or is not verified yet.", quote(host));
  request.domain = domain->domain_id();
  return request;
}

}  // namespace

Result<LinkRequest> read_link_request(const Json& object, const ApiCall& call,
                                      std::string_view target_field) {
  Result<LinkRequest> request = read_request(object, call, target_field);
  if (request && request->details.get(&Link::target) == nullptr)
    request = invalid("\"{}\" is missing. Give the URL that the link leads to.", target_field);
  return request;
}

Result<LinkRequest> read_overrides(const Json& object, const ApiCall& call) {
  TRY_ASSIGN(LinkRequest request, read_request(object, call, "long_url"));
  TRY(clear_nulls(Fields(object), request.details));
  return request;
}

Result<LinkEdit> read_edit(const Json& object) {
  for (const std::string_view fixed : {"custom_alias", "short_code", "domain"}) {
    if (!object[fixed].is_null())
      return invalid(
          R"("{}" cannot change, since the link may be in print. Add a name to "aliases", or create another link.)",
          fixed);
  }
  Fields fields(object, link_fields_and({"status", "remove_tags", "add_tags"}, "long_url"));
  LinkEdit edit{read_details(object, fields, "long_url"),
                fields.parsed("status", "active, disabled, quarantined or banned", parse_state),
                fields.texts("remove_tags").value_or(std::vector<std::string>()),
                fields.texts("add_tags").value_or(std::vector<std::string>())};
  TRY(fields.outcome());
  TRY(clear_nulls(fields, edit.details));
  return edit;
}

}  // namespace linnet::api
