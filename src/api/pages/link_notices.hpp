#pragma once

// What visitors are told about a link that does not redirect them.

#include "accounts/records.hpp"
#include "api/pages/notice.hpp"
#include "resolve/destination.hpp"

namespace linnet::api {

/// The domain's destination for it, or else a page. `path` is what was asked for, past the base and not
/// decoded.
http::Response unknown_response(const Domain& domain, std::string_view path, const http::RequestHead& head);
/// The same, for a link that is not active.
http::Response refusal_response(LinkStatus status, const DestinationView& destination, const Domain& domain,
                                std::string_view path, std::string_view report_url,
                                const http::RequestHead& head);
/// Nothing if the domain has no destination for its root.
std::optional<http::Response> root_response(const Domain& domain);

http::Response limited_response(const Error& refusal, const http::RequestHead& head);
http::Response outage_response(const http::RequestHead& head);

/// `short_path` leads to the link itself.
http::Response preview_response(const DestinationView& destination, std::string_view short_path,
                                std::string_view report_url, const http::RequestHead& head);

/// `failure` is why the last try was refused, if there was one.
http::Response password_response(const std::optional<Error>& failure, std::string_view referrer,
                                 const http::RequestHead& head);
http::Response button_response(std::string_view referrer, const http::RequestHead& head);

}  // namespace linnet::api
