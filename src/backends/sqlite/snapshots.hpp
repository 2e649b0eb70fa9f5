#pragma once

// Copies of the embedded databases, for backups. Everything here blocks.

#include "backends/sqlite/schema.hpp"
#include "base/system/file.hpp"

namespace linnet::sqlite {

/// A database in a file that has no name, so that nothing of it is left however the process ends.
class ScratchDatabase {
 public:
  /// It takes its room on the folder's disk. Throws Failure.
  explicit ScratchDatabase(const std::string& folder);

  FileConnection& connection() { return *connection_; }
  /// Closes the database, and gives its file.
  Descriptor finish() &&;

 private:
  Descriptor file_;
  std::unique_ptr<FileConnection> connection_;
};

enum class OnDamage : std::uint8_t { copy_bytes, fail };

/// Gives a file with no name in `folder`. It writes nothing to the original, which a server may be using. If
/// that is damaged, so is the copy.
Result<Descriptor> take_snapshot(const std::string& original, const std::string& folder,
                                 OnDamage on_damage = OnDamage::copy_bytes);

/// Like `check_file`, and reads every page. Gives the first damage that it finds, or nothing.
Result<std::optional<std::string>> find_damage(const std::string& path, const Schema& schema);

/// Steps the counters of a links.db past all that can have been drawn from them in `age`, and past those of
/// `later`, if that can be read. Says how many links it has.
Result<std::uint64_t> start_epoch(const std::string& path, Milliseconds age, const std::string& later);

}  // namespace linnet::sqlite
