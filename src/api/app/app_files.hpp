#pragma once

#include <string_view>

#include "http/request_head.hpp"
#include "http/response.hpp"

namespace linnet::api {

/// For a path under /app/, without that part: one of the web app's files, or else its page, which finds its
/// own way. `base_path` ends in a slash.
http::Response app_response(std::string_view path, std::string_view base_path, const http::RequestHead& head);

}  // namespace linnet::api
