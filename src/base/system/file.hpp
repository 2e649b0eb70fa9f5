#pragma once

// File descriptors, and reading and writing small files. Any thread may call the functions, which block.

#include <string>
#include <string_view>
#include <utility>

#include "base/result.hpp"

namespace linnet {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// The message for the calling thread's errno.
std::string last_system_error();

bool file_exists(const std::string& path);

/// The bytes that a user who is not root may still write on a folder's disk, and the disk's size.
struct DiskRoom {
  std::uint64_t free = 0;
  std::uint64_t size = 0;
};
Result<DiskRoom> room_in(const std::string& folder);

/// Empty if it is not set. For the variables that say where the system's files are; settings have their own
/// way in.
std::string environment_variable(const char* name);

/// Reads a text file that a person may have saved: UTF-8 or UTF-16, with or without a byte order mark, and
/// with any line ends. The result is UTF-8 with LF.
Result<std::string> read_text_file(const std::string& path, std::size_t most_bytes = std::size_t{1} << 20);

/// Writes all of the bytes, or returns false with the cause in errno.
[[nodiscard]] bool write_all(const Descriptor& file, std::string_view bytes);

/// Writes a file that only its owner can read. After a crash it is there whole or not at all.
Result<> write_secret_file(const std::string& path, std::string_view text);

}  // namespace linnet
