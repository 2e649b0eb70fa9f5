#pragma once

#include <string>
#include <string_view>

#include "links/model/link.hpp"

namespace linnet {

/// The part of a link that a visitor's request needs. A Destination owns its texts, and a DestinationView
/// borrows them, usually from the cache.
template <class Text>
struct BasicDestination {
  LinkRef link;
  Lifecycle lifecycle;
  RedirectType redirect_type = RedirectType::found;
  /// The link's code, as `encode_code` writes it.
  Text code;
  Text target;
  /// Encoded LinkOptions.
  Text options;

  template <class Other>
  [[nodiscard]] BasicDestination<Other> as() const {
    return {link, lifecycle, redirect_type, Other(code), Other(target), Other(options)};
  }

  bool operator==(const BasicDestination&) const = default;
};

using Destination = BasicDestination<std::string>;
using DestinationView = BasicDestination<std::string_view>;

inline Destination destination_of(const Link& link) {
  return {link.ref(),         link.lifecycle,       link.redirect_type, encode_code(link.code.text()),
          link.target.text(), link.options.encode()};
}

}  // namespace linnet
