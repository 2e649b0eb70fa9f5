#pragma once

// Compression with zstd, set for speed. Any thread may call.

#include <optional>
#include <string>
#include <string_view>

namespace linnet {

/// Compresses the bytes into one zstd frame, with a checksum.
std::string compress(std::string_view bytes);

struct Decompressed {
  std::string bytes;
  /// What followed the frame.
  std::string_view rest;
};

/// Decompresses the frame at the start of `bytes`. Returns nothing if the frame is cut short or damaged.
std::optional<Decompressed> decompress(std::string_view bytes);

}  // namespace linnet
