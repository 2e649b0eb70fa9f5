#pragma once

#include <array>
#include <string_view>

#include "resolve/destination.hpp"

namespace linnet {

/// How long browsers and CDNs may keep a redirect. Any thread may use it.
struct RedirectPolicy {
  using Buffer = std::array<char, 128>;

  Seconds browser_time{300};
  Seconds cdn_time{0};
  /// The response header that the CDN reads cache tags from. Empty if there is no CDN to purge.
  std::string_view tag_field;

  /// The Cache-Control of an active link, which is empty if no cache may keep it. The result may point into
  /// `buffer`.
  std::string_view cache_control(const DestinationView& destination, Instant now, Buffer& buffer) const;
};

}  // namespace linnet
