// A writer and a reader of ClickHouse's RowBinary format. Each is for one thread.

#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/system/clock.hpp"

namespace linnet::clickhouse {

static_assert(std::endian::native == std::endian::little);

class RowWriter {
 public:
  /// A number or an enum takes as many bytes as its type has. A time is a DateTime64(3).
  template <class... Values>
  void write(const Values&... values) {
    (write_one(values), ...);
  }

  /// Writes the length of a string, an array or a map.
  void write_size(std::size_t size) {
    for (; size >= 0x80; size >>= 7) bytes += static_cast<char>(size | 0x80);
    bytes += static_cast<char>(size);
  }

  std::string bytes;

 private:
  template <class T>
  void write_one(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      write_size(std::string_view(value).size());
      bytes += value;
    } else {
      const auto image = std::bit_cast<std::array<char, sizeof(T)>>(value);
      bytes.append(image.data(), image.size());
    }
  }
};

/// Reads the values of an answer in order. Throws std::out_of_range where the bytes run out.
class RowReader {
 public:
  explicit RowReader(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] bool has_more() const { return place_ < bytes_.size(); }

  template <class T>
  T read() {
    if constexpr (std::is_same_v<T, std::string>) {
      return std::string(take(read_size()));
    } else {
      std::array<char, sizeof(T)> image{};
      take(sizeof(T)).copy(image.data(), sizeof(T));
      return std::bit_cast<T>(image);
    }
  }

  std::size_t read_size() {
    std::size_t size = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 64; shift += 7) {
      byte = read<std::uint8_t>();
      size |= std::size_t{byte & 0x7f} << shift;
    }
    return size;
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > bytes_.size() - place_) throw std::out_of_range("its answer was cut short");
    return std::string_view(bytes_).substr(std::exchange(place_, place_ + count), count);
  }

  std::string bytes_;
  std::size_t place_ = 0;
};

}  // namespace linnet::clickhouse
