#pragma once

#include <functional>

#include "base/async/future.hpp"
#include "links/model/link.hpp"
#include "links/targets/web_url.hpp"

namespace linnet {

/// How this service's links lead to one another.
struct LinkWeb {
  /// The link that a URL names, if it is one of this service's short URLs.
  std::function<std::optional<LinkName>(const WebUrl&)> own_link;
  std::function<Future<Result<std::optional<Link>>>(LinkKey)> find;
  LetterCase letter_case;
};

/// Fails as `invalid_url` if a visitor could come back to the link, or pass through too many others. The web
/// must outlive the answer.
Future<Result<>> check_for_cycle(Link link, const LinkWeb& web);

}  // namespace linnet
