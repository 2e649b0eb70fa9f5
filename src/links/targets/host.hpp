#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/system/ip_address.hpp"

namespace linnet {

/// A URL's host, read as the WHATWG URL Standard reads it.
class Host {
 public:
  /// Takes UTF-8, and knows every spelling of an IP address that a browser does.
  static Result<Host> parse(std::string_view text);

  /// In lower case and ASCII.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view without_final_dots() const;
  [[nodiscard]] const std::optional<IpAddress>& address() const { return address_; }

  /// Whether this is a name that only a local network can resolve.
  [[nodiscard]] bool is_local_name() const;

  /// A final dot makes no difference.
  bool operator==(const Host& other) const { return without_final_dots() == other.without_final_dots(); }

 private:
  Host(std::string text, std::optional<IpAddress> address) : text_(std::move(text)), address_(address) {}

  std::string text_;
  std::optional<IpAddress> address_;
};

}  // namespace linnet
