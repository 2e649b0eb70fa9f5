#pragma once

#include <array>

#include "clicks/capture/visit.hpp"

namespace linnet {

/// Picks out the mail scanners that open links with a browser's user agent. People browse from the same
/// networks, so a network alone is never enough. For one thread.
class MailScanners {
 public:
  /// `visitor` is a hash of the visit's address and user agent. A scanner is in a mail filter's network,
  /// comes from no page, and either names no language or opens several links at once.
  bool is_scanner(const Visit& visit, std::uint32_t visitor);

 private:
  /// The different links that one visitor opened last, the later first.
  struct Trail {
    std::uint32_t visitor = 0;
    std::array<std::pair<LinkId, Instant>, 2> links{};
  };

  /// A visitor takes over the place of another whose hash ends alike.
  std::array<Trail, 1024> trails_{};
};

}  // namespace linnet
