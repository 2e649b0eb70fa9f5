#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/request.hpp"
#include "links/web_url.hpp"

namespace linnet::api {

/// What the default domain's short URLs start with. Any thread may use it.
class BaseUrl {
 public:
  /// An http or https URL with no query or fragment. The result's path ends in a slash.
  static Result<WebUrl> parse(std::string_view text);

  /// With `follows_host`, a request's own Host goes before `url`.
  BaseUrl(WebUrl url, bool follows_host) : url_(std::move(url)), follows_host_(follows_host) {}

  /// Every base that is known to reach this service. Short URLs use the first.
  [[nodiscard]] std::vector<WebUrl> bases_for(const http::Request& request) const;

  /// A request's path without the base's own. A path outside it stays whole, for proxies that strip it.
  [[nodiscard]] std::string_view local_path(std::string_view path) const {
    const std::string_view prefix(url_.rest.data(), url_.rest.size() - 1);
    if (prefix.empty()) return path;
    if (path == prefix) return "/";
    return path.starts_with(url_.rest) ? path.substr(prefix.size()) : path;
  }

 private:
  WebUrl url_;
  bool follows_host_;
};

}  // namespace linnet::api
