#include "api/visitor/service_pages.hpp"

#include "api/responses.hpp"
#include "api/visitor/notice.hpp"

namespace linnet::api {

std::optional<http::Response> ServicePages::answer(std::string_view path,
                                                   const http::RequestHead& head) const {
  if (path == "/readyz" && is_draining_) return error_response(unavailable("The server is stopping."));
  if (path == "/healthz" || path == "/readyz") return json_response(200, R"({"status":"ok"})");
  if (path == "/favicon.ico") return icon_response();
  // Crawlers may follow links: that is how a target gets its previews and its rank.
  if (path == "/robots.txt") return http::Response(200, "text/plain", "User-agent: *\nDisallow: /api/\n");
  if (path == "/") {
    return notice_response({std::nullopt, "This is a link shortener",
                            "A short link has a code after this address. If you expected a page, check that "
                            "you have the whole link."},
                           head);
  }
  return std::nullopt;
}

http::Response metrics_response(const Metrics& metrics) {
  http::Response response(200, "text/plain; version=0.0.4; charset=utf-8", metrics.render());
  response.add_field("Cache-Control", http::never_cached);
  return response;
}

}  // namespace linnet::api
