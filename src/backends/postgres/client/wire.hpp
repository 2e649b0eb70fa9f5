// Values in PostgreSQL's binary format, which is big-endian. Any thread may call.

#pragma once

#include <endian.h>

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace linnet::postgres {

/// PostgreSQL's ids of types. With `inferred`, the server decides between text and bytea, which are sent
/// alike.
enum class Type : std::uint8_t { inferred = 0, bytea = 17, bigint = 20, text = 25 };

inline void append_integer(std::string& out, std::int64_t value, int bytes) {
  const auto all = std::bit_cast<std::array<char, sizeof value>>(htobe64(value));
  out.append(all.end() - bytes, bytes);
}

/// Reads a signed integer of any width, or a boolean.
inline std::int64_t read_integer(std::string_view bytes) {
  std::uint64_t value = bytes.empty() || static_cast<signed char>(bytes.front()) >= 0 ? 0 : ~std::uint64_t{0};
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(value);
}

}  // namespace linnet::postgres
