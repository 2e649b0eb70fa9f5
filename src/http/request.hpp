#pragma once

// A request as a handler gets it: its head, its body and its client.

#include <string>
#include <string_view>
#include <vector>

#include "base/async/departure.hpp"
#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"
#include "http/body.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// Who a request is from, once trusted proxies are looked through.
struct Client : Remote {
  /// Whether the connection is from a proxy that may name the client.
  bool may_forward = false;
  /// Whether that proxy is also believed about the host, the scheme and the request's id.
  bool is_proxied = false;
  /// Whether the connection itself is under TLS.
  bool is_secure = false;
  /// When the thread woke to read the request.
  SteadyTime heard_at;
};

/// A request that owns its bytes, so that it can wait or go to another thread.
class Request {
 public:
  /// `head_bytes` must be a whole, valid head.
  Request(std::string_view head_bytes, const Client& client, Body body, Departure departure = {});
  Request(Request&&) = default;
  Request& operator=(Request&&) = default;

  [[nodiscard]] const RequestHead& head() const { return head_; }
  [[nodiscard]] const Client& client() const { return client_; }
  Body& body() { return body_; }
  [[nodiscard]] const Departure& departure() const { return departure_; }

 private:
  /// The bytes that `head_` has views of. A vector, since moving a short string would leave the views
  /// dangling.
  std::vector<char> bytes_;
  RequestHead head_;
  Client client_;
  Body body_;
  Departure departure_;
};

struct Parameter {
  std::string name;
  std::string value;
};

/// Decodes a query as an HTML form encodes it. The results may be any bytes.
std::vector<Parameter> parse_query(std::string_view query);

}  // namespace linnet::http
