#include "app/settings/setting_kinds.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text/unicode.hpp"

namespace linnet::setting {

Result<Count> parse_count(std::string_view text, Bounds bounds) {
  const auto count = parse_integer<Count>(text);
  if (!count || *count < bounds.least || *count > bounds.most)
    return invalid("{} is not a whole number from {} to {}.", quote(text), bounds.least, bounds.most);
  return *count;
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

Result<std::size_t> parse_choice(std::string_view text, const std::vector<std::string>& names) {
  const auto chosen = std::ranges::find(names, to_lower(text));
  if (chosen == names.end()) return invalid("{} is none of {}.", quote(text), fmt::join(names, ", "));
  return static_cast<std::size_t>(chosen - names.begin());
}

SettingDefinition boolean(std::string_view key, bool& field) {
  return {
      key, SettingKind::boolean, {field ? "true" : "false"}, [&field](const SettingValue& value) -> Result<> {
        const auto truth = parse_boolean(value.front());
        if (!truth) return invalid("{} is neither true nor false.", quote(value.front()));
        field = *truth;
        return Done{};
      }};
}

SettingDefinition text(std::string_view key, std::string& field, TextRule rule) {
  const bool may_be_empty = field.empty();
  return {
      key, SettingKind::text, {field}, [&field, rule, may_be_empty](const SettingValue& value) -> Result<> {
        const std::string& given = value.front();
        const bool is_checked = rule != nullptr && !(given.empty() && may_be_empty);
        TRY_ASSIGN(field, is_checked ? rule(given) : Result<std::string>(given));
        return Done{};
      }};
}

SettingDefinition secret(std::string_view key, std::string& field, TextRule rule) {
  SettingDefinition definition = text(key, field, rule);
  definition.kind = SettingKind::secret;
  return definition;
}

SettingDefinition list(std::string_view key, std::vector<std::string>& field, TextRule rule) {
  return {key, SettingKind::list, field, [&field, rule](const SettingValue& value) -> Result<> {
            field = value;
            if (rule == nullptr) return Done{};
            for (std::string& item : field) {
              TRY_ASSIGN(item, rule(item));
            }
            return Done{};
          }};
}

SettingDefinition secret_list(std::string_view key, std::vector<std::string>& field, TextRule rule) {
  SettingDefinition definition = list(key, field, rule);
  definition.kind = SettingKind::secret_list;
  return definition;
}

}  // namespace linnet::setting
