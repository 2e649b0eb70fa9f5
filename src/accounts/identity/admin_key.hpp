#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace linnet {

/// The key that can do everything. Any thread may use it.
class AdminKey {
 public:
  static Result<AdminKey> from_text(std::string_view text);
  static Result<AdminKey> read(const std::string& path);
  /// Makes a key and writes it to `path`, unless one is there.
  static Result<AdminKey> read_or_create(const std::string& path);

  /// For a key that another node has. It has no text.
  static AdminKey from_digest(std::string digest);

  [[nodiscard]] const std::string& digest() const { return digest_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool matches(std::string_view token) const;

 private:
  AdminKey(std::string_view text, std::string digest) : text_(text), digest_(std::move(digest)) {}

  std::string text_;
  std::string digest_;
};

}  // namespace linnet
