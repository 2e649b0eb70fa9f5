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
  std::function<Result<>(const SettingValue&)> apply;
};

/// Every setting, in order of key, each bound to its place in `settings`. What that place holds now is the
/// setting's default, unless the default depends on the machine. The table must not outlive `settings`.
std::vector<SettingDefinition> setting_table(Settings& settings, const Environment& environment);

}  // namespace linnet
