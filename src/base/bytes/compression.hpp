#pragma once

// zstd, set for speed. Any thread may call.

#include <optional>
#include <string>
#include <string_view>

namespace linnet {

/// One frame, with a checksum.
std::string compress(std::string_view bytes);

struct Decompressed {
  std::string bytes;
  /// What followed the frame.
  std::string_view rest;
};

/// Nothing if the bytes do not start with a whole, sound frame.
std::optional<Decompressed> decompress(std::string_view bytes);

}  // namespace linnet
