#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/settings/settings.hpp"

namespace linnet {

enum class SettingKind : std::uint8_t { text, secret, number, boolean, list, secret_list };

constexpr bool is_list(SettingKind kind) {
  return kind == SettingKind::list || kind == SettingKind::secret_list;
}

/// A list's items, or any other setting's one value.
using SettingValue = std::vector<std::string>;

struct SettingDefinition {
  std::string_view key;
  SettingKind kind;
  SettingValue default_value;
  /// Checks a value and puts it in its place. The error says what the setting takes.
  std::function<Result<>(const SettingValue&, Settings&)> apply;
};

/// Every setting, in order of key. Some defaults depend on the environment.
std::vector<SettingDefinition> setting_table(const Environment& environment);

/// True and false as people write them.
std::optional<bool> parse_boolean(std::string_view text);

}  // namespace linnet
