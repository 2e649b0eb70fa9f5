#include "api/base_url.hpp"

#include "base/text/unicode.hpp"
#include "links/codes/reserved_codes.hpp"

namespace linnet::api {

Result<WebUrl> BaseUrl::parse(std::string_view text) {
  if (!is_utf8(text) || has_control_character(text)) return invalid("The URL is not plain text.");
  TRY_ASSIGN(auto url, WebUrl::parse(text));
  if (!url.is_http()) return invalid("The URL must start with https:// or http://.");
  if (url.rest.find_first_of("?#") != std::string::npos)
    return invalid("A base URL cannot have a query or a fragment.");
  if (!url.rest.ends_with('/')) url.rest += '/';
  if (is_route(url.rest.substr(1, url.rest.size() - 2)))
    return invalid("The path {} is one of the server's own.", url.rest);
  return url;
}

std::string secure_url(std::string_view origin, std::string_view path, std::string_view query) {
  return fmt::format("{}{}{}{}", origin, percent_encode(path, is_visible), query.empty() ? "" : "?",
                     percent_encode(query, is_visible));
}

bool BaseUrl::is_in_the_clear(const http::Request& request, bool is_for_custom_domain) const {
  const http::Client& client = request.client();
  if (url_.scheme != "https" || client.is_secure) return false;
  if (!client.may_forward) return true;
  // In a container, a visitor may look like a private peer. But only a visitor asks for a public name without
  // a proxy's header.
  const std::string host = to_lower(cut(request.head().host, ':').before);
  return has_better_way_for(request) && (is_for_custom_domain || is_under(host, url_.host.text()));
}

Error BaseUrl::refusal_in_the_clear() const {
  return forbidden(
      "This server takes no password or key over plain HTTP. Use {}, and change any that you sent. If a "
      "proxy in front has HTTPS, list its address in http.trusted_proxies.",
      url_.text());
}

std::vector<WebUrl> BaseUrl::bases_for(const http::Request& request) const {
  const http::RequestHead& head = request.head();
  const auto forwarded = [&](std::string_view name) {
    return request.client().is_proxied ? trim(cut(head.field(name), ',').before) : "";
  };
  const std::string_view host =
      forwarded("X-Forwarded-Host").empty() ? head.host : forwarded("X-Forwarded-Host");
  if (!follows_host_ && host == authority_) return {url_};
  auto asked = parse(fmt::format(
      "{}://{}", request.client().is_secure || forwarded("X-Forwarded-Proto") == "https" ? "https" : "http",
      host));
  if (!asked || asked->rest != "/") return {url_};
  asked->rest = url_.rest;
  if (follows_host_) return {std::move(*asked)};
  return {url_, std::move(*asked)};
}

}  // namespace linnet::api
