#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace linnet {

/// Helpers for comparing sixteen bytes at once, with whatever vector instructions the machine has. `load`
/// needs sixteen readable bytes. Any thread may call.
struct ByteBlock {
  static constexpr std::size_t size = 16;
  using Bytes = std::uint8_t __attribute__((vector_size(size)));
  using Flags = std::int8_t __attribute__((vector_size(size)));

  static Bytes load(const char* start) {
    Bytes bytes;
    std::memcpy(&bytes, start, size);
    return bytes;
  }

  /// The index of the first byte for which a comparison held, or `size` if it held for none.
  static std::size_t first_set(Flags flags) {
#ifdef __SSE2__
    using Characters = char __attribute__((vector_size(size)));
    return std::countr_zero(
        static_cast<unsigned>(__builtin_ia32_pmovmskb128(std::bit_cast<Characters>(flags))) | 1U << size);
#else
    static_assert(std::endian::native == std::endian::little);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(flags);
    return (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
#endif
  }
};

}  // namespace linnet
