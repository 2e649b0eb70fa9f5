// The kinds of row in the table of settings. Each is bound to a field, whose present value is its default.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "app/settings/setting_table.hpp"
#include "base/text/text.hpp"

namespace linnet::setting {

using Count = std::uint32_t;

/// The least and the most that a number may be.
struct Bounds {
  Count least;
  Count most;
};

Result<Count> parse_count(std::string_view text, Bounds bounds);
/// True and false as people write them.
std::optional<bool> parse_boolean(std::string_view text);
/// The place of `text` among `names`, in any case.
Result<std::size_t> parse_choice(std::string_view text, const std::vector<std::string>& names);

/// A whole number of `unit`s, such as seconds or mebibytes.
template <class Field, class Unit = Count>
SettingDefinition number(std::string_view key, Field& field, Bounds bounds, Unit unit = 1) {
  return {key,
          SettingKind::number,
          {std::to_string(field / unit)},
          [&field, bounds, unit](const SettingValue& value) -> Result<> {
            TRY_ASSIGN(const Count count, parse_count(value.front(), bounds));
            field = count * unit;
            return Done{};
          }};
}

/// One of `names`, which are in the order of the enumeration's values.
template <class Enumeration>
SettingDefinition choice(std::string_view key, Enumeration& field, const std::vector<std::string>& names) {
  return {key,
          SettingKind::text,
          {names.at(static_cast<std::size_t>(field))},
          [&field, names](const SettingValue& value) -> Result<> {
            TRY_ASSIGN(const std::size_t chosen, parse_choice(value.front(), names));
            field = static_cast<Enumeration>(chosen);
            return Done{};
          }};
}

/// A value that `parse` reads. An empty text leaves the setting off.
template <class Value>
SettingDefinition optional(std::string_view key, SettingKind kind, std::optional<Value>& field,
                           Result<Value> (*parse)(std::string_view)) {
  return {key, kind, {""}, [&field, parse](const SettingValue& value) -> Result<> {
            if (value.front().empty()) return Done{};
            TRY_ASSIGN(field, parse(value.front()));
            return Done{};
          }};
}

SettingDefinition boolean(std::string_view key, bool& field);

/// Checks one text, and gives it in the form that is kept.
using TextRule = Result<std::string> (*)(const std::string&);

/// Without a rule, any text is taken. An empty one skips the rule, unless the default is not empty.
SettingDefinition text(std::string_view key, std::string& field, TextRule rule = nullptr);
SettingDefinition secret(std::string_view key, std::string& field, TextRule rule = nullptr);
/// The rule is for each item.
SettingDefinition list(std::string_view key, std::vector<std::string>& field, TextRule rule = nullptr);
SettingDefinition secret_list(std::string_view key, std::vector<std::string>& field, TextRule rule);

}  // namespace linnet::setting
