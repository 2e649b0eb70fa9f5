#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

namespace linnet::http {

/// A buffer of bytes to send, for one thread at a time. Unlike a string's, its appends are inlined, with one
/// check of the capacity for any number of parts.
class OutputBuffer {
 public:
  template <class... Parts>
  [[gnu::always_inline]] void append(const Parts&... parts) {
    const std::size_t end = size_ + (std::string_view(parts).size() + ...);
    if (end >= bytes_.size()) [[unlikely]]
      grow(end);
    char* next = bytes_.data() + size_;
    // With g++ 12, ranges::copy would take a byte at a time.
    ((next = std::copy_n(std::string_view(parts).begin(), std::string_view(parts).size(), next)), ...);
    size_ = end;
  }

  [[nodiscard]] std::string_view bytes() const { return {bytes_.data() + start_, size_ - start_}; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// Drops bytes from the front.
  void consume(std::size_t count) {
    start_ += count;
    if (start_ == size_) clear();
  }

  /// Empties the buffer. Keeps the memory only if it is small, as a redirect's is.
  void clear() {
    constexpr std::size_t most_kept = 4096;
    start_ = size_ = 0;
    if (bytes_.size() > most_kept) bytes_ = std::vector<char>();
  }

 private:
  [[gnu::noinline]] void grow(std::size_t least) { bytes_.resize(least + least / 4 + 64); }

  std::vector<char> bytes_;
  std::size_t start_ = 0;
  std::size_t size_ = 0;
};

}  // namespace linnet::http
