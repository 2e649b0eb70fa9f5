#pragma once

// What visitors are told about a link that does not redirect them.

#include "accounts/model/records.hpp"
#include "api/base_url.hpp"
#include "api/visitor/notice.hpp"
#include "http/request.hpp"
#include "http/response.hpp"
#include "resolve/destination.hpp"
#include "usecases/visits/visitor_guard.hpp"

namespace linnet::api {

/// What the pages about links refer to.
struct NoticeLinks {
  const BaseUrl& base_url;
  /// The threat service's advice.
  std::string_view advisory_url;

  /// Of the form for reports, filled in for this link.
  [[nodiscard]] std::string report_url(const Domain& domain, std::string_view encoded_code) const;
};

/// A request that no link of its domain redirects.
struct Detour {
  const Domain& domain;
  /// What was asked for, past the base and not decoded.
  std::string_view path;
  const http::RequestHead& head;
  VisitorGuard& guard;
  const NoticeLinks& links;
};

/// The domain's destination for it, unless the lists block that, or else a page.
http::Response unknown_response(const Detour& detour);
/// The same, for a link that is not active.
http::Response refusal_response(LinkStatus status, const DestinationView& destination, const Detour& detour);
/// Nothing if the domain has no destination for its root that may be followed.
std::optional<http::Response> root_response(const Domain& domain, VisitorGuard& guard);

/// For a link with a password that is asked for in the clear.
http::Response clear_text_response(const Detour& detour);

http::Response limited_response(const Error& refusal, const http::RequestHead& head);
http::Response outage_response(const http::RequestHead& head);

/// `short_path` leads to the link itself.
http::Response preview_response(const DestinationView& destination, std::string_view short_path,
                                std::string_view report_url, const http::RequestHead& head);

/// `failure` is why the last try was refused, if there was one. `challenge` is empty unless the next needs
/// one.
http::Response password_response(const std::optional<Error>& failure, std::string_view referrer,
                                 std::string_view challenge, const http::RequestHead& head);
http::Response button_response(std::uint64_t max_clicks, std::string_view referrer,
                               const http::RequestHead& head);

}  // namespace linnet::api
