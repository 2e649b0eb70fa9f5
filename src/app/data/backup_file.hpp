// Writing and reading a backup's file, whose format is in docs/reference/storage.md. Everything here blocks,
// and is for one thread.

#pragma once

#include <filesystem>
#include <span>

#include "base/observe/progress.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "base/system/file.hpp"

namespace linnet {

/// Writes a backup. Until `finish`, its file has no name, so a process that is killed leaves nothing of it.
class BackupWriter {
 public:
  /// Starts a backup in the folder of `path`. `finish` may give it any name in that folder.
  static Result<BackupWriter> open(const std::filesystem::path& path, Instant time);

  BackupWriter(BackupWriter&& other) noexcept;
  ~BackupWriter();

  Result<> add(std::string_view name, const Descriptor& content, const ShowProgress& progress);
  /// Syncs the backup, and renames it to `path`, replacing any file there.
  Result<> finish(const std::filesystem::path& path);

 private:
  BackupWriter(Descriptor file, std::filesystem::path draft, bool has_name)
      : file_(std::move(file)), draft_(std::move(draft)), has_name_(has_name) {}

  [[nodiscard]] bool write_record(std::string_view record);

  Descriptor file_;
  /// The file's temporary name: just before the final rename, or all along on a file system without unnamed
  /// files.
  std::filesystem::path draft_;
  bool has_name_;
  std::string digest_;
};

/// Writes the files in a backup into `folder`, syncs them, and returns when the backup was made. Fails if the
/// backup is damaged, or holds a file that is not among `names`.
Result<Instant> unpack_backup(const std::filesystem::path& backup, std::span<const std::string_view> names,
                              const std::filesystem::path& folder, const ShowProgress& progress);

/// Syncs a file, or a folder's list of files, to the disk.
Result<> sync_to_disk(const std::filesystem::path& path);

}  // namespace linnet
