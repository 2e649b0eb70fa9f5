#pragma once

#include <array>
#include <string_view>

#include "resolve/destination.hpp"

namespace linnet {

/// How long browsers and CDNs may keep a redirect.
struct RedirectPolicy {
  using Buffer = std::array<char, 128>;

  Seconds browser_time{300};
  Seconds cdn_time{0};
  /// The field that a CDN reads tags from. Empty if there is none to purge.
  std::string_view tag_field;

  /// The Cache-Control of an active link, which is empty if no cache may keep it. The result may point into
  /// `buffer`.
  std::string_view cache_control(const DestinationView& destination, Instant now, Buffer& buffer) const;
};

}  // namespace linnet
