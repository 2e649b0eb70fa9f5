#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace linnet {

/// The server's own API key, which has every right in every workspace. Any thread may use it.
class AdminKey {
 public:
  static Result<AdminKey> from_text(std::string_view text);
  static Result<AdminKey> read(const std::string& path);
  /// Reads the key at `path`, after writing a new one there if the file does not exist.
  static Result<AdminKey> read_or_create(const std::string& path);

  /// A key that is known only by its digest, because another node has the text. Its `text()` is empty.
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
