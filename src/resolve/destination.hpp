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
  /// It is the row of an extra alias. Then `target` is the code of its link's key, and `options` the alias as
  /// it is spelt.
  bool is_alias = false;

  template <class Other>
  [[nodiscard]] BasicDestination<Other> as() const {
    return {link, lifecycle, redirect_type, Other(code), Other(target), Other(options), is_alias};
  }

  bool operator==(const BasicDestination&) const = default;
};

using Destination = BasicDestination<std::string>;
using DestinationView = BasicDestination<std::string_view>;

inline Destination destination_of(const Link& link) {
  if (link.is_alias())
    return {.link = link.ref(),
            .lifecycle = link.lifecycle,
            .code = encode_code(link.code.text()),
            .target = link.alias_of,
            .options = link.code.text(),
            .is_alias = true};
  return {link.ref(),         link.lifecycle,
          link.redirect_type, encode_code(link.code.text()),
          link.target.text(), link.options.encode(link.aliases)};
}

}  // namespace linnet
