#pragma once

#include <string_view>

#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"
#include "base/text/text.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// A request for a short link, as the HTTP thread saw it. The texts are borrowed, and may be any bytes.
struct Visit {
  LinkRef link;
  Instant at;
  IpAddress address;
  std::string_view user_agent;
  std::string_view referrer;
  /// The traffic's source, as `source_in` gives it.
  std::string_view source;
  /// The code that was asked for, if no link has it. `link` then has only a domain.
  std::string_view missed_code;
  /// The target that an A/B split chose, if the link has a split.
  std::string_view variant;

  [[nodiscard]] bool is_miss() const { return link.id == LinkId{}; }
};

/// A short URL's utm_source, still encoded, or else "qr" if it has the parameter that QR codes carry.
inline std::string_view source_in(std::string_view query) {
  std::string_view source;
  while (!query.empty()) {
    const auto [parameter, rest] = cut(query, '&');
    const auto [name, value] = cut(parameter, '=');
    if (name == "utm_source" && !value.empty()) return value;
    if (name == "qr") source = name;
    query = rest;
  }
  return source;
}

}  // namespace linnet
