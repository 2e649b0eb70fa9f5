#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"

namespace linnet {

/// One value that somebody gave, before it is matched with a setting.
struct GivenSetting {
  std::string key;
  /// One item, unless `is_array`.
  std::vector<std::string> items;
  bool is_array = false;
  /// Where it was given, for messages: "linnet.toml, line 3".
  std::string source;
};

/// The values in a TOML file, under their dotted keys.
Result<std::vector<GivenSetting>> read_settings_file(const std::string& path);

}  // namespace linnet
