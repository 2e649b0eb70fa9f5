#pragma once

#include "links/model/link.hpp"

namespace linnet {

/// What the operator's settings say of links.
struct LinkPolicy {
  TargetPolicy targets;
  RedirectType default_redirect_type = RedirectType::found;
  bool forwards_query = false;
  std::chrono::days archive_after{30};

  /// A link whose every field is cleared.
  [[nodiscard]] Link cleared_link() const {
    return {.redirect_type = default_redirect_type, .options = {.forward_query = forwards_query}};
  }
};

}  // namespace linnet
