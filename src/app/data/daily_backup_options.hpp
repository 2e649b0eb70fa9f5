#pragma once

#include <string>

namespace linnet {

struct DailyBackupOptions {
  /// Empty for no backups.
  std::string folder;
  std::size_t keep = 7;
};

}  // namespace linnet
