#pragma once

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

}  // namespace linnet::api
