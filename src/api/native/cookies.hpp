#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// One that scripts cannot read. Under HTTPS it goes over nothing else, and no other host can set it.
class Cookie {
 public:
  Cookie(std::string_view name, const WebUrl& base);
  static Cookie of_session(const WebUrl& base) { return {"linnet_session", base}; }

  /// Empty if the request has none.
  [[nodiscard]] std::string_view read(const http::RequestHead& head) const;
  void set(http::Response& response, std::string_view value, Seconds lifetime) const;
  void clear(http::Response& response) const { set(response, "", Seconds(0)); }

 private:
  std::string name_;
  std::string scope_;
};

/// Whether a request has the field that no other site can make a browser send.
bool is_from_app(const http::RequestHead& head);

/// The Authorization field, or else the session's cookie. That counts only under /api/, and for a change only
/// if `is_from_app`.
Credentials credentials_in(const http::RequestHead& head, std::string_view route_path, const WebUrl& base);

}  // namespace linnet::api
