// The one file that a backup is. docs/storage.md has its format. Everything here blocks.

#pragma once

#include <filesystem>
#include <span>

#include "base/clock.hpp"
#include "base/progress.hpp"
#include "base/result.hpp"

namespace linnet {

/// Writes those of the named files that `folder` has into `backup`, and syncs it.
Result<> pack_backup(const std::filesystem::path& folder, std::span<const std::string_view> names,
                     Instant time, const std::filesystem::path& backup, const ShowProgress& progress);

/// Writes its files into `folder`, and syncs them. Fails if it is not whole, or has a file with another name.
/// Gives the time that it was made.
Result<Instant> unpack_backup(const std::filesystem::path& backup, std::span<const std::string_view> names,
                              const std::filesystem::path& folder, const ShowProgress& progress);

/// Of a file, or of a folder's list of files.
Result<> sync_to_disk(const std::filesystem::path& path);

}  // namespace linnet
