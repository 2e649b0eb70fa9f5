#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "links/targets/host.hpp"

namespace linnet {

/// A URL with a host, cut where a browser would cut it. What follows the host keeps its bytes.
struct WebUrl {
  std::string scheme;
  Host host;
  std::optional<std::uint16_t> port;
  /// The path, query and fragment. It starts with a slash, and is visible ASCII.
  std::string rest;

  /// Takes UTF-8 without control characters. Refuses a user name or password.
  static Result<WebUrl> parse(std::string_view text);

  /// The URL up to its path.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::string text() const { return origin() + rest; }
  [[nodiscard]] WebUrl root() const { return {scheme, host, port, "/"}; }
  [[nodiscard]] bool is_http() const { return scheme == "http" || scheme == "https"; }
  /// What the decoded path has past `base`'s and a slash, if the URL lies under `base` and is not just that.
  /// HTTP's and HTTPS's own ports count as one, since a site commonly sends the first to the second.
  [[nodiscard]] std::optional<std::string> path_below(const WebUrl& base) const;
};

/// In lower case. Nothing if the text does not start with a scheme and a colon.
std::optional<std::string> scheme_of(std::string_view text);

/// Whether a browser expects a host after this scheme, however many slashes come between.
bool scheme_has_host(std::string_view scheme);

}  // namespace linnet
