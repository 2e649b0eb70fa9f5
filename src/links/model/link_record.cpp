#include "links/model/link_record.hpp"

#include <fmt/ranges.h>
#include "base/json/json_fields.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

void write_rule(JsonWriter& out, const Rule& rule) {
  const auto write_list = [&](std::string_view name, std::string_view list) {
    if (list.empty()) return;
    out.name(name).begin_array();
    for (const std::string_view item : split(list, ',')) out.string(item);
    out.end_array();
  };
  out.begin_object().name("if").begin_object();
  write_list("countries", rule.countries);
  write_list("devices", rule.devices);
  write_list("systems", rule.systems);
  write_list("languages", rule.languages);
  if (rule.from != Instant::min()) out.name("from").time(rule.from);
  if (rule.until != Instant::max()) out.name("until").time(rule.until);
  out.end_object().name("long_url").string(rule.target).end_object();
}

std::string record_of(const Link& link) {
  JsonWriter out;
  out.begin_object().name("long_url").string(link.target.text()).name("title").string_or_null(link.title);
  out.name("status").string(name_of(link.lifecycle.status_as_set()));
  out.name("password").string_or_null(link.options.password_hash);
  write_link_settings(out, link);
  return out.end_object().take();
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
  const LinkOptions& options = link.options;
  out.name("tags").strings(link.tags);
  out.name("metadata").raw(link.metadata.empty() ? std::string_view("null") : link.metadata);
  out.name("redirect_type").number(static_cast<std::int64_t>(link.redirect_type));
  out.name("starts_at").time(options.starts_at);
  out.name("expires_at").time(link.lifecycle.expires_at);
  options.max_clicks == 0 ? out.name("max_clicks").null() : out.name("max_clicks").count(options.max_clicks);
  out.name("has_password").boolean(!options.password_hash.empty());
  out.name("forward_query").boolean(options.forward_query);
  out.name("forward_path").boolean(options.forward_path);
  out.name("rules").begin_array();
  for (const Rule& rule : options.rules) write_rule(out, rule);
  out.end_array().name("split").begin_array();
  for (const Variant& variant : options.split)
    out.begin_object()
        .name("long_url")
        .string(variant.target)
        .name("weight")
        .count(variant.weight)
        .end_object();
  out.end_array();
}

AuditEntry describe_change(const Link& before, const Link& after, const Actor& actor) {
  AuditEntry entry{.workspace = after.workspace, .actor = actor, .action = "link.updated", .link = after.id};
  if (after.is_erased()) {
    entry.action = "link.erased";
    return entry;
  }
  if (before.lifecycle.is_deleted != after.lifecycle.is_deleted)
    entry.action = after.lifecycle.is_deleted ? "link.deleted" : "link.restored";
  entry.set_changes(record_of(before), record_of(after), {"password"});
  return entry;
}

}  // namespace linnet
