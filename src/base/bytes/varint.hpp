#pragma once

// Unsigned LEB128: seven bits to a byte, lowest first, with the top bit set on all but the last byte.

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace linnet {

class VarintWriter {
 public:
  [[gnu::always_inline]] void write(std::uint64_t value) {
    constexpr std::size_t longest = 10;
    char* const start = room_for(longest);
    char* end = start;
    for (; value >= 0x80; value >>= 7) *end++ = static_cast<char>(value | 0x80);
    *end++ = static_cast<char>(value);
    size_ += end - start;
  }

  /// Bytes as they are, whose number the reader must know.
  void write_bytes(std::string_view bytes) { size_ += bytes.copy(room_for(bytes.size()), bytes.size()); }

  /// Its size, and then its bytes.
  void write_text(std::string_view text) {
    write(text.size());
    write_bytes(text);
  }

  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  [[gnu::always_inline]] char* room_for(std::size_t count) {
    constexpr std::size_t least = 1024;
    if (buffer_.size() - size_ < count) [[unlikely]]
      buffer_.resize(size_ * 2 + count + least);
    return buffer_.data() + size_;
  }

  std::string buffer_;
  std::size_t size_ = 0;
};

/// Where the bytes run out or hold no number, it gives zero or nothing, and `failed` is true from then on.
class VarintReader {
 public:
  explicit VarintReader(std::string_view bytes) : rest_(bytes) {}

  [[gnu::always_inline]] std::uint64_t read() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    return fail();
  }

  [[gnu::always_inline]] std::uint64_t read_below(std::uint64_t limit) {
    const std::uint64_t value = read();
    return value < limit ? value : fail();
  }

  /// How many things follow, each of which takes a byte or more.
  std::size_t read_count() { return read_below(rest_.size()); }

  std::string_view read_bytes(std::size_t count) {
    if (count > rest_.size()) count = fail();
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }
  std::string_view read_text() { return read_bytes(read()); }

  /// Passes over so many numbers, much faster than reading them, and gives their bytes.
  std::string_view skip(std::size_t count) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    std::size_t size = 0;
    for (std::uint64_t word = 0; count >= sizeof word && size + sizeof word <= rest_.size();
         size += sizeof word) {
      std::memcpy(&word, &rest_[size], sizeof word);
      // The product's top byte adds up a one for each byte that ends a number.
      count -= ((~word >> 7) & ones) * ones >> 56;
    }
    for (; count > 0 && size < rest_.size(); ++size)
      count -= static_cast<unsigned char>(rest_[size]) < 0x80 ? 1 : 0;
    return read_bytes(count > 0 ? rest_.size() + 1 : size);
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  std::uint64_t fail() {
    failed_ = true;
    return 0;
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace linnet
