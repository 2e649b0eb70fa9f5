// How settings depend on each other. These run once every setting has been read, so order plays no part.
#pragma once

#include <optional>
#include <string_view>

#include "app/settings/settings.hpp"

namespace linnet {

/// Settings that do not go together.
struct SettingConflict {
  /// The setting that the message is about.
  std::string_view key;
  std::string_view message;
};

/// The first conflict among the settings, if there is one.
std::optional<SettingConflict> find_conflict(const Settings& settings);

/// Fills in the options that follow from several settings, or from another part's.
void derive_options(Settings& settings);

}  // namespace linnet
