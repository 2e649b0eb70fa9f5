#pragma once

#include <string>
#include <vector>

#include "app/settings/setting_table.hpp"
#include "app/settings/settings_file.hpp"

namespace linnet {

struct GivenSettings {
  /// Weakest first.
  std::vector<GivenSetting> values;
  std::vector<std::string> warnings;
};

/// Gathers what the file, the environment and the command line give.
Result<GivenSettings> gather_settings(const SettingSources& sources,
                                      const std::vector<SettingDefinition>& table);

}  // namespace linnet
