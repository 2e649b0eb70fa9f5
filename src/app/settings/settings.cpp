#include "app/settings/settings.hpp"

#include <algorithm>

#include "app/settings/setting_sources.hpp"
#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

/// A JSON array, or else items with commas between them.
Result<SettingValue> parse_list(std::string_view text) {
  SettingValue items;
  if (!text.starts_with('[')) {
    for (const std::string_view item : split(text, ',')) {
      if (!trim(item).empty()) items.emplace_back(trim(item));
    }
    return items;
  }
  const Result<Json> json = Json::parse(text);
  if (!json) return json.error();
  for (const Json& item : *json->array()) {
    if (item.string() == nullptr) return invalid("The array must hold only strings.");
    items.push_back(*item.string());
  }
  return items;
}

Result<SettingValue> value_for(const SettingDefinition& setting, const GivenSetting& given) {
  if (!std::ranges::all_of(given.items, is_utf8)) return invalid("The value is not UTF-8 text.");
  if (is_list(setting.kind)) return given.is_array ? given.items : parse_list(trim(given.items.front()));
  if (given.is_array) return invalid("This setting takes one value, not a list.");
  return SettingValue{std::string(trim(given.items.front()))};
}

/// For these kinds of value, TOML is written as JSON is.
std::string toml_value(const SettingDefinition& setting, const SettingValue& value) {
  switch (setting.kind) {
    case SettingKind::list: return JsonWriter().strings(value).take();
    case SettingKind::secret_list: return JsonWriter().strings(SettingValue(value.size(), "(hidden)")).take();
    case SettingKind::number: return std::to_string(parse_integer<std::int64_t>(value.front()).value_or(0));
    case SettingKind::boolean: return parse_boolean(value.front()) == true ? "true" : "false";
    case SettingKind::secret: return value.front().empty() ? R"("")" : "\"(hidden)\"";
    case SettingKind::text: break;
  }
  return JsonWriter().string(value.front()).take();
}

Result<> require_known_keys(const std::vector<GivenSetting>& values,
                            const std::vector<SettingDefinition>& table) {
  std::vector<std::string_view> keys;
  keys.reserve(table.size());
  for (const SettingDefinition& setting : table) keys.push_back(setting.key);
  for (const GivenSetting& given : values) {
    if (std::ranges::find(keys, given.key) != keys.end()) continue;
    return invalid("There is no setting {} ({}).{} \"linnet config\" lists them all.", quote(given.key),
                   given.source, suggest_nearest(given.key, keys));
  }
  return Done{};
}

}  // namespace

Result<LoadedSettings> load_settings(const SettingSources& sources) {
  const std::vector<SettingDefinition> table = setting_table(sources.environment);
  auto given = gather_settings(sources, table);
  if (!given) return given.error();
  if (const auto known = require_known_keys(given->values, table); !known) return known.error();
  std::ranges::reverse(given->values);

  LoadedSettings loaded{.warnings = std::move(given->warnings)};
  std::string_view section;
  for (const SettingDefinition& setting : table) {
    const auto strongest = std::ranges::find(given->values, setting.key, &GivenSetting::key);
    const bool is_given = strongest != given->values.end();
    const std::string source = is_given ? strongest->source : "the default";
    const Result<SettingValue> value = is_given ? value_for(setting, *strongest) : setting.default_value;
    const Result<> applied = value ? setting.apply(*value, loaded.settings) : value.error();
    if (!applied) return invalid("{} ({}): {}", setting.key, source, applied.error().message);

    const auto [its_section, name] = cut(setting.key, '.');
    if (its_section != section)
      loaded.listing += fmt::format("{}[{}]\n", section.empty() ? "" : "\n", its_section);
    section = its_section;
    loaded.listing += fmt::format("{} = {}{}\n", name, toml_value(setting, *value),
                                  is_given ? "  # from " + printable(source) : "");
  }
  return loaded;
}

}  // namespace linnet
