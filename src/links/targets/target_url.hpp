#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "links/targets/web_url.hpp"

namespace linnet {

/// Which targets the operator allows.
struct TargetPolicy {
  static constexpr std::size_t greatest_max_length = 16384;

  static constexpr std::size_t anonymous_max_length = 2048;

  std::size_t max_length = greatest_max_length;
  /// Why it is that length, for a refusal.
  std::string_view length_rule = "links.max_url_length";
  std::vector<std::string> schemes{"http", "https"};
  bool allow_private = false;
  /// Whether a host is one of this service's custom domains. It may be null.
  std::function<bool(const Host&)> is_custom_domain;
};

/// Whether a scheme runs code or reads the visitor's own files. No setting can allow one.
bool is_dangerous_scheme(std::string_view scheme);

/// Where a link leads: visible ASCII that takes a browser exactly where the URL as given would have.
class TargetUrl {
 public:
  TargetUrl() = default;

  /// Takes any bytes. `own_bases` are the addresses of this service, whose links would loop.
  static Result<TargetUrl> check(std::string_view text, const TargetPolicy& policy,
                                 std::span<const WebUrl> own_bases);
  /// For a target that was stored.
  static TargetUrl trusted(std::string text) { return TargetUrl(std::move(text)); }

  [[nodiscard]] const std::string& text() const { return text_; }
  bool operator==(const TargetUrl&) const = default;

 private:
  explicit TargetUrl(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

}  // namespace linnet
