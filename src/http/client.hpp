#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace linnet::http {

struct OutboundRequest {
  std::string method;
  std::string url;
  /// Each is "Name: value".
  std::vector<std::string> fields;
  std::string body;
  /// Ignore the proxy that the environment names.
  bool goes_direct = true;
  std::chrono::seconds timeout{60};
};

struct Reply {
  long status = 0;
  std::string body;
};

/// Sends one request over HTTP or HTTPS, and blocks until it is answered. Redirects are not followed.
Result<Reply> fetch(const OutboundRequest& request);

}  // namespace linnet::http
