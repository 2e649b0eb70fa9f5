#pragma once

// Variable-length integers (unsigned LEB128): seven bits to a byte, lowest first, with the top bit set on all
// but the last byte. A writer or a reader is for one thread at a time.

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

  /// Appends raw bytes with no length, so the reader must know how many there are.
  void write_bytes(std::string_view bytes) { size_ += bytes.copy(room_for(bytes.size()), bytes.size()); }

  /// Appends the text's size, and then its bytes.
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

/// Reads what a VarintWriter wrote, from bytes that must outlive the reader. A read past the end or of a bad
/// number returns zero or an empty view, and sets `failed` for good, so callers check once at the end.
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

  /// Reads the length of a list whose items take a byte or more each. Fails if so many cannot fit in the
  /// input, so that damage cannot cause a huge allocation.
  std::size_t read_count() { return read_below(rest_.size()); }

  std::string_view read_bytes(std::size_t count) {
    if (count > rest_.size()) count = fail();
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }
  std::string_view read_text() { return read_bytes(read()); }

  /// Skips `count` numbers, much faster than reading them, and returns their bytes.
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
