#pragma once

// A blocking HTTP client on libcurl. Any thread that is allowed to block may call it.

#include <chrono>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <map>
#include <span>

#include "base/result.hpp"

namespace linnet::http {

struct OutboundRequest {
  std::string method;
  std::string url;
  /// The headers, each as "Name: value".
  std::vector<std::string> fields;
  std::string body;
  /// Ignore the proxy that the environment names.
  bool goes_direct = true;
  /// The limit for the whole request. With `upload` or `download`, it limits a time without progress instead.
  std::chrono::seconds timeout{60};
  /// Connect only to a public address, whatever the host resolves to by then.
  bool is_public_only = false;
  /// Reading of the reply's body stops at about this size.
  std::size_t most_reply_bytes = std::numeric_limits<std::size_t>::max();
  /// Polled about once a second while the request waits. Returning true aborts the request. May be null.
  std::function<bool()> is_given_up;
  /// Keeps the connection open for the calling thread's next request with this flag. A request is never sent
  /// twice, even if that connection turns out to be closed.
  bool keeps_connection = false;
  /// The authorities to trust, in place of the system's.
  std::string ca_file;
  /// Off only for a request that carries nothing secret, and whose answer proves itself.
  bool checks_certificate = true;
  /// "ADDRESS:PORT" to connect to, in place of looking the URL's host up.
  std::string connect_to;
  /// The headers that `Reply::fields` is to have.
  std::vector<std::string> wanted_fields;
  /// Streams the request's body, in place of `body`: fills part of a buffer and returns the size, which is
  /// zero at the end.
  std::function<Result<std::size_t>(std::span<char>)> upload;
  /// Receives the body of a 2xx reply as it arrives, in place of `Reply::body`.
  std::function<Result<>(std::string_view)> download;
};

struct Reply {
  long status = 0;
  std::string body;
  /// From the Retry-After header, or zero if there is none.
  std::chrono::seconds retry_after{};
  /// Each of the request's `wanted_fields`. One that did not come is empty.
  std::map<std::string, std::string> fields;
};

/// Sends one request over HTTP or HTTPS, and blocks until it is answered. Redirects are not followed.
Result<Reply> fetch(const OutboundRequest& request);

}  // namespace linnet::http
