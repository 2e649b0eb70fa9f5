#pragma once

// Stored bytes that are not compressed lack zstd's checksum, and so end with one of their own. Any thread may
// call.

#include <endian.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/crypto/crypto.hpp"

namespace linnet {

inline constexpr std::size_t checksum_bytes = 8;

inline std::string checksum_of(std::string_view bytes) {
  const std::uint64_t image = htole64(quick_hash(bytes));
  return {reinterpret_cast<const char*>(&image), checksum_bytes};
}

inline std::string with_checksum(std::string_view bytes) { return std::string(bytes) + checksum_of(bytes); }

/// Nothing if the bytes are damaged.
inline std::optional<std::string_view> without_checksum(std::string_view bytes) {
  if (bytes.size() <= checksum_bytes) return std::nullopt;
  const std::string_view content = bytes.substr(0, bytes.size() - checksum_bytes);
  return bytes.ends_with(checksum_of(content)) ? std::optional(content) : std::nullopt;
}

}  // namespace linnet
