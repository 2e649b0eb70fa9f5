#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <span>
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
  /// For the whole; or with an upload or a download, for a time in which nothing moves.
  std::chrono::seconds timeout{60};
  /// Connect only to a public address, whatever the host resolves to by then.
  bool is_public_only = false;
  /// The rest of a longer body is not read.
  std::size_t most_reply_bytes = std::numeric_limits<std::size_t>::max();
  /// Asked about once a second while it waits. It may be null.
  std::function<bool()> is_given_up;
  /// For the thread's next such request. No request is ever sent twice.
  bool keeps_connection = false;
  /// In place of `body`: fills some of a buffer and says how much, which is zero at the end.
  std::function<Result<std::size_t>(std::span<char>)> upload;
  /// Takes a successful reply's body as it comes, in place of the Reply.
  std::function<Result<>(std::string_view)> download;
};

struct Reply {
  long status = 0;
  std::string body;
  /// Zero if it has no such field.
  std::chrono::seconds retry_after{};
};

/// Sends one request over HTTP or HTTPS, and blocks until it is answered. Redirects are not followed.
Result<Reply> fetch(const OutboundRequest& request);

}  // namespace linnet::http
