#pragma once

#include "links/model/link.hpp"

namespace linnet {

/// A visit's wish for one of a link's `max_clicks`.
struct ClickRequest {
  static constexpr Seconds receipt_lifetime{30};

  LinkKey key;
  Instant now;
  /// Names one form that one visitor sent. A repeat within its lifetime is granted, and spends nothing. It
  /// may be empty.
  std::string receipt;
};

/// The answer to a ClickRequest.
struct Spending {
  bool is_granted = false;
  /// The link as it is afterwards.
  Link link;
  bool is_repeat = false;
};

}  // namespace linnet
