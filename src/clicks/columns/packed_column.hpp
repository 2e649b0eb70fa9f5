#pragma once

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/bytes/varint.hpp"

namespace linnet {

/// A list of numbers, of which any can be read without decoding the others. Each is stored as its distance
/// from the least, in as few bits as the greatest needs. A column is a view, which any thread may read.
class PackedColumn {
 public:
  /// A number is read as part of a word, so this many bytes must follow the last column.
  static constexpr std::size_t padding = sizeof(std::uint64_t);

  /// `numbers` must not be empty.
  static void write(VarintWriter& out, std::span<const std::uint64_t> numbers) {
    const auto [least, greatest] = std::ranges::minmax(numbers);
    const std::size_t width = width_for(greatest - least);
    out.write(least);
    out.write(width);
    if (width == 0) return;
    std::string bytes(size_in_bytes(numbers.size(), width) + padding, '\0');
    char* next = bytes.data();
    std::uint64_t word = 0;
    std::size_t bits = 0;
    for (const std::uint64_t number : numbers) {
      word |= (number - least) << bits;
      bits += width;
      const std::uint64_t image = htole64(word);
      std::memcpy(next, &image, sizeof image);
      next += bits / 8;
      word = bits == 64 ? 0 : word >> (bits / 8 * 8);
      bits %= 8;
    }
    out.write_bytes(std::string_view(bytes).substr(0, bytes.size() - padding));
  }

  /// The column must not be used if `in` has failed.
  static PackedColumn read(VarintReader& in, std::size_t count) {
    PackedColumn column;
    column.least_ = in.read();
    column.width_ = in.read_below(65);
    column.mask_ = column.width_ == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << column.width_) - 1;
    column.bytes_ = in.read_bytes(size_in_bytes(count, column.width_)).data();
    return column;
  }

  [[gnu::always_inline]] std::uint64_t operator[](std::size_t row) const {
    const std::size_t bit = row * width_;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes_ + bit / 8, sizeof word);
    return least_ + (le64toh(word) >> (bit % 8) & mask_);
  }

  /// Whether every row has the same number.
  [[nodiscard]] bool is_constant() const { return width_ == 0; }
  /// No row's number is greater.
  [[nodiscard]] std::uint64_t bound() const { return least_ + mask_; }

 private:
  /// A number that starts inside a byte must end within the same word, so wide ones take whole words.
  static std::size_t width_for(std::uint64_t range) {
    const auto width = static_cast<std::size_t>(std::bit_width(range));
    return width > 56 ? 64 : width;
  }
  static std::size_t size_in_bytes(std::size_t count, std::size_t width) { return (count * width + 7) / 8; }

  const char* bytes_ = nullptr;
  std::uint64_t least_ = 0;
  std::uint64_t mask_ = 0;
  std::size_t width_ = 0;
};

}  // namespace linnet
