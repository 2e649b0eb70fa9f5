#include "app/settings/settings.hpp"

#include <algorithm>

#include "app/settings/setting_kinds.hpp"
#include "app/settings/setting_relations.hpp"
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
  TRY_ASSIGN(const Json json, Json::parse(text));
  for (const Json& item : *json.array()) {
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
    case SettingKind::boolean: return setting::parse_boolean(value.front()) == true ? "true" : "false";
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
  LoadedSettings loaded;
  const std::vector<SettingDefinition> table = setting_table(loaded.settings, sources.environment);
  TRY_ASSIGN(GivenSettings given, gather_settings(sources, table));
  TRY(require_known_keys(given.values, table));
  loaded.warnings = std::move(given.warnings);

  std::ranges::reverse(given.values);
  const auto strongest = [&](std::string_view key) -> const GivenSetting* {
    const auto found = std::ranges::find(given.values, key, &GivenSetting::key);
    return found == given.values.end() ? nullptr : &*found;
  };
  const auto refusal = [&](std::string_view key, std::string_view message) {
    const GivenSetting* const source = strongest(key);
    return invalid("{} ({}): {}", key, source != nullptr ? source->source : "the default", message);
  };

  std::string_view section;
  for (const SettingDefinition& setting : table) {
    const GivenSetting* const chosen = strongest(setting.key);
    const Result<SettingValue> value =
        chosen != nullptr ? value_for(setting, *chosen) : setting.default_value;
    const Result<> applied = value ? setting.apply(*value) : value.error();
    if (!applied) return refusal(setting.key, applied.error().message);

    const auto [its_section, name] = cut(setting.key, '.');
    if (its_section != section)
      loaded.listing += fmt::format("{}[{}]\n", section.empty() ? "" : "\n", its_section);
    section = its_section;
    loaded.listing += fmt::format("{} = {}{}\n", name, toml_value(setting, *value),
                                  chosen != nullptr ? "  # from " + printable(chosen->source) : "");
  }
  if (const auto conflict = find_conflict(loaded.settings)) return refusal(conflict->key, conflict->message);
  derive_options(loaded.settings);
  return loaded;
}

}  // namespace linnet
