#pragma once

#include <optional>
#include <string_view>

#include "base/result.hpp"
#include "http/request_head.hpp"
#include "http/response.hpp"

namespace linnet::api {

/// What a visitor is told in place of a redirect. All of it is plain text.
struct Notice {
  /// Absent if nothing went wrong, and the status is 200.
  std::optional<ErrorCode> error;
  std::string_view title;
  std::string_view message;
  /// Shown in a box, and never as a link.
  std::string_view detail;
};

/// A page, or for an error JSON if the request's Accept prefers it. Never cached.
http::Response notice_response(const Notice& notice, const http::RequestHead& head);

http::Response icon_response();

}  // namespace linnet::api
