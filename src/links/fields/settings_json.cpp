#include "links/fields/settings_json.hpp"

#include <fmt/ranges.h>

#include "base/json/json_fields.hpp"
#include "base/text/text.hpp"
#include "links/fields/field_table.hpp"

namespace linnet {
namespace {

/// All that the audit log compares.
std::string record_of(const Link& link) {
  JsonWriter out;
  out.begin_object().name("status").string(name_of(link.lifecycle.status_as_set()));
  for (const LinkField* const field : link_fields()) {
    if (field->is_in_summary || field->is_private) field->write_json(out.name(field->name), link);
  }
  write_link_settings(out, link);
  return out.end_object().take();
}

std::vector<std::string_view> private_names() {
  std::vector<std::string_view> names;
  for (const LinkField* const field : link_fields()) {
    if (field->is_private) names.push_back(field->name);
  }
  return names;
}

}  // namespace

Result<Rule> read_rule(const Json& object) {
  Fields fields(object, {"if", "long_url"});
  const std::string target = fields.text("long_url").value_or("");
  if (!fields.outcome()) return fields.outcome().error();
  if (object["if"].object() == nullptr) return invalid("\"if\" must be an object of conditions.");
  Fields conditions(object["if"], {"countries", "devices", "systems", "languages", "from", "until"});
  const auto list = [&](std::string_view name) {
    return fmt::format("{}", fmt::join(conditions.texts(name).value_or(std::vector<std::string>()), ","));
  };
  Rule rule{list("countries"),
            list("devices"),
            list("systems"),
            list("languages"),
            conditions.time("from").value_or(Instant::min()),
            conditions.time("until").value_or(Instant::max()),
            target};
  if (!conditions.outcome()) return conditions.outcome().error();
  return rule;
}

Result<Variant> read_variant(const Json& object) {
  constexpr std::int64_t heaviest = 1'000'000;
  Fields fields(object, {"long_url", "weight"});
  Variant variant{fields.text("long_url").value_or(""),
                  static_cast<std::uint32_t>(fields.number("weight", 0, heaviest).value_or(1))};
  if (!fields.outcome()) return fields.outcome().error();
  return variant;
}

void write_link_settings(JsonWriter& out, const Link& link) {
  for (const LinkField* const field : link_fields()) {
    if (field->is_private) {
      out.name("has_" + std::string(field->name)).boolean(field->is_set(link));
    } else if (!field->is_in_summary) {
      field->write_json(out.name(field->name), link);
    }
  }
}

AuditEntry describe_change(const Link& before, const Link& after, const Actor& actor) {
  AuditEntry entry{.workspace = after.workspace, .actor = actor, .action = "link.updated", .link = after.id};
  if (after.is_erased()) {
    entry.action = "link.erased";
    return entry;
  }
  if (before.lifecycle.is_deleted != after.lifecycle.is_deleted)
    entry.action = after.lifecycle.is_deleted ? "link.deleted" : "link.restored";
  if (before.workspace != after.workspace) entry.action = "link.moved";
  entry.set_changes(record_of(before), record_of(after), private_names());
  return entry;
}

}  // namespace linnet
