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

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool matches(std::string_view token) const;

 private:
  explicit AdminKey(std::string_view text) : text_(text) {}

  std::string text_;
};

}  // namespace linnet
