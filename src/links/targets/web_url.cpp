#include "links/targets/web_url.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

/// The path that a server would be asked for, decoded and with its dot segments resolved.
std::string resolved_path(const std::string& rest) {
  std::string raw = rest.substr(1, rest.find_first_of("?#") - 1);
  std::ranges::replace(raw, '\\', '/');
  std::string path;
  for (const std::string_view encoded : split(raw, '/')) {
    const std::string segment = percent_decode(encoded);
    if (segment == "..") {
      path.resize(std::min(path.rfind('/'), path.size()));
    } else if (segment != ".") {
      path += '/' + segment;
    }
  }
  return path.empty() ? "/" : path;
}

int unusual_port(const WebUrl& url) { return url.port == 80 || url.port == 443 ? 0 : url.port.value_or(0); }

}  // namespace

std::optional<std::string> scheme_of(std::string_view text) {
  const std::string_view scheme = cut(text, ':').before;
  const bool is_valid = contains(text, ':') && is_letter(text[0]) && std::ranges::all_of(scheme, [](char c) {
                          return is_alphanumeric(c) || is_one_of(c, "+-.");
                        });
  if (!is_valid) return std::nullopt;
  return to_lower(scheme);
}

bool scheme_has_host(std::string_view scheme) {
  return scheme == "https" || scheme == "http" || scheme == "ftp" || scheme == "ws" || scheme == "wss";
}

Result<WebUrl> WebUrl::parse(std::string_view text) {
  auto scheme = scheme_of(text);
  if (!scheme || !scheme_has_host(*scheme)) {
    return make_error(ErrorCode::invalid_url, "The URL must start with https:// or http://.");
  }
  text.remove_prefix(scheme->size() + 1);
  text.remove_prefix(std::min(text.find_first_not_of("/\\"), text.size()));
  const std::string_view authority = text.substr(0, text.find_first_of("/\\?#"));
  text.remove_prefix(authority.size());
  if (contains(authority, '@')) {
    return make_error(ErrorCode::invalid_url,
                      "The URL has a user name or password before its host. Remove everything up to the @.");
  }

  const std::size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  TRY_ASSIGN(auto host, Host::parse(authority.substr(0, colon)));
  const std::string_view digits = colon == std::string_view::npos ? "" : authority.substr(colon + 1);
  const auto port = parse_integer<std::uint16_t>(digits);
  if (!port && !digits.empty()) {
    return make_error(ErrorCode::invalid_url, "The port {} is not a number up to 65535.", quote(digits));
  }

  // A browser ends the host at a backslash too, but other clients read on, and could find another host.
  if (text.starts_with('/') || text.starts_with('\\')) text.remove_prefix(1);
  return WebUrl{std::move(*scheme), std::move(host), port, '/' + percent_encode(text, is_visible)};
}

std::string WebUrl::origin() const {
  // With room for a port and a code, which most callers add.
  constexpr std::size_t room = 32;
  std::string text;
  text.reserve(scheme.size() + host.text().size() + room);
  text.append(scheme).append("://").append(host.text());
  if (port) text += fmt::format(":{}", *port);
  return text;
}

std::optional<std::string> WebUrl::path_below(const WebUrl& base) const {
  if (host != base.host || unusual_port(*this) != unusual_port(base)) return std::nullopt;
  const std::string path = resolved_path(rest);
  std::string prefix = resolved_path(base.rest);
  if (!prefix.ends_with('/')) prefix += '/';
  if (!path.starts_with(prefix) || path == prefix) return std::nullopt;
  return path.substr(prefix.size());
}

}  // namespace linnet
