#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace linnet::api {

struct BundledFile {
  /// Under /app/.
  std::string_view path;
  std::string_view plain;
  std::string_view gzip;
  std::string_view brotli;
};

/// The web app, as the build compiled it in.
std::span<const BundledFile> bundled_files();

/// Null if there is none.
inline const BundledFile* bundled_file(std::string_view path) {
  const auto files = bundled_files();
  const auto found = std::ranges::find(files, path, &BundledFile::path);
  return found == files.end() ? nullptr : &*found;
}

}  // namespace linnet::api
