#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/system/file.hpp"

namespace linnet::transfer {

/// A file with no name, which is gone when this is, or when the process is.
class Spool {
 public:
  static Result<Spool> open(const std::string& folder);

  Result<> append(std::string_view bytes);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const Descriptor& file() const { return file_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }

 private:
  Spool(Descriptor file, std::string folder) : file_(std::move(file)), folder_(std::move(folder)) {}

  Descriptor file_;
  std::string folder_;
  std::uint64_t size_ = 0;
};

/// A place in a spool's bytes. They are all there to be looked at, but only those nearby take up memory.
/// Copies move apart.
class Cursor {
 public:
  static Result<Cursor> over(const Spool& spool);

  [[nodiscard]] std::string_view rest() const { return all_.substr(at_); }
  [[nodiscard]] bool at_end() const { return at_ == all_.size(); }
  /// From 0 to 1.
  [[nodiscard]] double progress() const {
    return all_.empty() ? 1 : static_cast<double>(at_) / static_cast<double>(all_.size());
  }

  /// Moves past this many bytes, or to the end, and gives them.
  std::string_view take(std::size_t count);
  /// Without its end, which may be CR, LF or both. A line of over `longest_row` comes in pieces.
  std::string_view take_line();
  bool skip(std::string_view prefix);
  void skip_space();

 private:
  Cursor(std::shared_ptr<void> mapping, std::string_view all) : mapping_(std::move(mapping)), all_(all) {}

  std::shared_ptr<void> mapping_;
  std::string_view all_;
  std::size_t at_ = 0;
  std::size_t released_ = 0;
};

/// Of any file's row, in bytes.
inline constexpr std::size_t longest_row = std::size_t{256} << 10;

}  // namespace linnet::transfer
