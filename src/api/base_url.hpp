#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/request.hpp"
#include "links/targets/web_url.hpp"

namespace linnet::api {

/// Whether a request says that a proxy got it by HTTPS. Sending its client there would make a loop.
inline bool claims_https(const http::RequestHead& head) {
  return trim(cut(head.field("X-Forwarded-Proto"), ',').before) == "https";
}

/// A path and a query as a request gave them, under another origin.
std::string secure_url(std::string_view origin, std::string_view path, std::string_view query);

/// What the default domain's short URLs start with. Any thread may use it.
class BaseUrl {
 public:
  /// An http or https URL with no query or fragment. The result's path ends in a slash.
  static Result<WebUrl> parse(std::string_view text);

  /// With `follows_host`, a request's own Host goes before `url`. `has_tls` says that the server itself has
  /// it.
  BaseUrl(WebUrl url, bool follows_host, bool has_tls = false)
      : url_(std::move(url)),
        authority_(url_.origin().substr(url_.scheme.size() + 3)),
        follows_host_(follows_host),
        is_own_https_(has_tls && url_.scheme == "https") {}

  /// For where there is no request.
  [[nodiscard]] const WebUrl& url() const { return url_; }

  /// Every base that is known to reach this service. Short URLs use the first.
  [[nodiscard]] std::vector<WebUrl> bases_for(const http::Request& request) const;

  /// Whether the base is https, and a request came without TLS from a peer that cannot be taken for a proxy
  /// which has seen to that. No secret is taken from such a request.
  [[nodiscard]] bool is_in_the_clear(const http::Request& request, bool is_for_custom_domain = false) const;
  /// The refusal of a secret that came in the clear.
  [[nodiscard]] Error refusal_in_the_clear() const;
  /// Whether a browser is to be sent on to the server's own HTTPS.
  [[nodiscard]] bool has_better_way_for(const http::Request& request) const {
    const http::Client& client = request.client();
    return is_own_https_ && !client.is_secure && !client.is_proxied && !claims_https(request.head());
  }

  /// What a request's path has past the base's and a slash. Nothing if it lies outside the base.
  [[nodiscard]] std::optional<std::string_view> code_in(std::string_view path) const {
    if (path.starts_with(url_.rest)) return path.substr(url_.rest.size());
    if (path.size() + 1 == url_.rest.size() && url_.rest.starts_with(path)) return "";
    return std::nullopt;
  }

  /// A request's path as routes are written. They answer under the base's path and also outside it, where
  /// health checks and commands reach them directly.
  [[nodiscard]] std::string route_path(std::string_view path) const {
    const auto code = code_in(path);
    return code ? '/' + std::string(*code) : std::string(path);
  }

 private:
  WebUrl url_;
  std::string authority_;
  bool follows_host_;
  bool is_own_https_;
};

}  // namespace linnet::api
