// The one file that a backup is. docs/reference/storage.md has its format. Everything here blocks.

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
  /// It will be named `path`, or something else in the same folder.
  static Result<BackupWriter> open(const std::filesystem::path& path, Instant time);

  BackupWriter(BackupWriter&& other) noexcept;
  ~BackupWriter();

  Result<> add(std::string_view name, const Descriptor& content, const ShowProgress& progress);
  /// Syncs it, and puts it in place of any file at `path`.
  Result<> finish(const std::filesystem::path& path);

 private:
  BackupWriter(Descriptor file, std::filesystem::path draft, bool has_name)
      : file_(std::move(file)), draft_(std::move(draft)), has_name_(has_name) {}

  [[nodiscard]] bool write_record(std::string_view record);

  Descriptor file_;
  /// The name that it has for a moment, or all along on a file system that has no files without one.
  std::filesystem::path draft_;
  bool has_name_;
  std::string digest_;
};

/// Writes its files into `folder`, and syncs them. Fails if it is not whole, or has a file with another name.
/// Gives the time that it was made.
Result<Instant> unpack_backup(const std::filesystem::path& backup, std::span<const std::string_view> names,
                              const std::filesystem::path& folder, const ShowProgress& progress);

/// Of a file, or of a folder's list of files.
Result<> sync_to_disk(const std::filesystem::path& path);

}  // namespace linnet
