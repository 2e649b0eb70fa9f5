#include "api/native/cookies.hpp"

namespace linnet::api {

Cookie::Cookie(std::string_view name, const WebUrl& base)
    : name_(name), scope_("Path=" + percent_encode(base.rest, [](char c) { return c != ';'; })) {
  if (base.scheme != "https") return;
  name_.insert(0, base.rest == "/" ? "__Host-" : "__Secure-");
  scope_ += "; Secure";
}

std::string_view Cookie::read(const http::RequestHead& head) const {
  for (const http::Field& field : head.fields) {
    if (!equals_ignoring_case(field.name, "Cookie")) continue;
    for (const std::string_view pair : split(field.value, ';')) {
      if (const auto [name, value] = cut(trim(pair), '='); name == name_) return value;
    }
  }
  return {};
}

void Cookie::set(http::Response& response, std::string_view value, Seconds lifetime) const {
  response.add_field("Set-Cookie", fmt::format("{}={}; {}; Max-Age={}; HttpOnly; SameSite=Lax", name_, value,
                                               scope_, lifetime.count()));
}

bool is_from_app(const http::RequestHead& head) { return head.field("X-Requested-With") == "linnet"; }

Credentials credentials_in(const http::RequestHead& head, std::string_view route_path, const WebUrl& base) {
  using Kind = Credentials::Kind;
  const auto [scheme, token] = cut(head.field("Authorization"), ' ');
  if (equals_ignoring_case(scheme, "Bearer")) return {Kind::bearer, std::string(trim(token))};
  const std::string_view session = Cookie::of_session(base).read(head);
  if (!session.empty() && route_path.starts_with("/api/") &&
      (head.method == "GET" || head.method == "HEAD" || is_from_app(head)))
    return {Kind::cookie, std::string(session)};
  return {scheme.empty() ? Kind::none : Kind::unreadable};
}

}  // namespace linnet::api
