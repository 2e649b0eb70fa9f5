// Backups of the embedded store. Everything here blocks.

#pragma once

#include <string>

#include "base/observe/progress.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "links/codes/code_format.hpp"

namespace linnet {

struct BackupOrder {
  std::string file;
  std::string data_directory;
  /// Whether what is in the way may be replaced: the file, or the directory's data.
  bool replaces = false;
  /// As the settings have it, for a store that has lost its own.
  CodeFormat codes;
};

/// A server may be running. The file has every write that was answered before this call.
///
/// If a database is damaged, it fails, and the file is left as it was. All that can be read then goes into
/// FILE.salvaged, and a list of the rest into FILE.lost.
Result<> back_up(const BackupOrder& order, const ShowProgress& progress);

struct Restored {
  Instant made_at;
  std::uint64_t links = 0;
  /// The folder that has the data that was replaced. Empty if there was none.
  std::string replaced;
};

/// Changes no data unless the whole file is sound. No server may be running.
Result<Restored> restore(const BackupOrder& order, const ShowProgress& progress);

}  // namespace linnet
