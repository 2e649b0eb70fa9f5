// Backing up and restoring the embedded store, which is the SQLite files in a data directory. Everything here
// blocks.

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
  /// Whether an existing backup file, or for a restore the directory's data, may be replaced.
  bool replaces = false;
  /// The settings' format of codes, for salvaging a store that has lost its own record of the format.
  CodeFormat codes;
  /// For a backup that the server makes of its own files. Damage then only fails it: a salvage reads a file
  /// past SQLite, and closing that would drop the locks which the process holds on it.
  bool is_by_server = false;
};

/// Writes a backup, which has every write that was answered before this call. A server may be running.
///
/// If a database is damaged, the call fails and leaves `order.file` as it was. All that can be read then goes
/// into FILE.salvaged, and a list of the losses into FILE.lost.
Result<> back_up(const BackupOrder& order, const ShowProgress& progress);

/// Unpacks a backup into `work_folder`, which it makes and removes, and checks every page of its databases.
Result<> verify_backup(const std::string& file, const std::string& work_folder, const ShowProgress& progress);

/// The size of the files that a backup copies.
std::uint64_t bytes_of_data(const std::string& data_directory);

struct Restored {
  Instant made_at;
  std::uint64_t links = 0;
  /// The folder that has the data that was replaced. Empty if there was none.
  std::string replaced;
};

/// Restores a backup. No data changes unless the whole file is sound. No server may be running.
Result<Restored> restore(const BackupOrder& order, const ShowProgress& progress);

}  // namespace linnet
