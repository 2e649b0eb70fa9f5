#pragma once

#include "links/fields/link_details.hpp"

namespace linnet {

/// A link as another shortener had it. What is absent, that one did not say.
struct ImportedLink {
  DomainId domain = default_domain;
  /// Without one it gets a code that follows from what it is, so that it comes only once.
  std::optional<std::string> code;
  LinkDetails details;
  std::optional<Instant> created_at;
  std::optional<LinkStatus> status;
  bool had_password = false;
  std::optional<EarlierClicks> earlier;
  /// Of its `max_clicks`.
  std::optional<std::uint64_t> clicks_left;
};

/// The link that a URL names, if it is a short URL of this service.
using OwnLink = std::function<std::optional<LinkName>(const WebUrl&)>;

}  // namespace linnet
