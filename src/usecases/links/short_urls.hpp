#pragma once

#include <optional>
#include <string>

#include "base/async/future.hpp"
#include "links/model/link.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

// Short URLs as people paste them: with or without a scheme or "www.", and with whatever stuck to them.

/// A URL of this service, cut after the domain's root.
struct OwnUrl {
  DomainId domain = default_domain;
  /// Not decoded, and without the query. Empty for the root.
  std::string path;
};

/// Takes any bytes. Nothing if the text is no URL of this service.
std::optional<OwnUrl> read_own_url(const CallContext& call, std::string_view text);

/// The link, in any workspace, that a visit to the URL would meet.
Future<Result<std::optional<Link>>> link_behind(LinkReader& store, OwnUrl url);

/// Both at once. Whoever has the URL could learn as much by following it.
Future<Result<Link>> link_at(LinkReader& store, const CallContext& call, std::string short_url);

}  // namespace linnet
