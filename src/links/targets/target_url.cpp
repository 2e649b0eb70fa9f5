#include "links/targets/target_url.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/reserved_codes.hpp"

namespace linnet {
namespace {

template <class... Args>
Error bad_url(fmt::format_string<Args...> format, Args&&... args) {
  return make_error(ErrorCode::invalid_url, format, std::forward<Args>(args)...);
}

Error too_long(std::size_t length, const TargetPolicy& policy) {
  return bad_url("The URL is too long: {} bytes, and the most is {} ({}).", length, policy.max_length,
                 policy.length_rule);
}

bool is_short_link(const WebUrl& url, const WebUrl& base) {
  const auto path = url.path_below(base);
  return path && !is_route(*path);
}

Result<> check_host(const Host& host, const TargetPolicy& policy) {
  if (const auto& address = host.address(); address && !(policy.allow_private && address->is_private())) {
    return bad_url("The host {} is an IP address. Use a domain name{}.", host.text(),
                   address->is_private() ? ", or set safety.allow_private_targets for an intranet" : "");
  }
  if (host.is_local_name() && !policy.allow_private) {
    return bad_url(
        "The host {} is a local name. Use a public one, or set safety.allow_private_targets for an "
        "intranet.",
        quote(host.text()));
  }
  return Done{};
}

Result<std::string> web_form(std::string_view text, const TargetPolicy& policy,
                             std::span<const WebUrl> own_bases) {
  TRY_ASSIGN(const auto url, WebUrl::parse(text));
  const bool is_custom =
      policy.is_custom_domain && policy.is_custom_domain(url.host) && url.path_below(url.root());
  if (is_custom ||
      std::ranges::any_of(own_bases, [&](const WebUrl& base) { return is_short_link(url, base); })) {
    return bad_url("The URL is a short link of this service, which could make a loop. Use its target.");
  }
  TRY(check_host(url.host, policy));
  return url.text();
}

/// For mailto:, tel: and the schemes of apps, where what follows the colon is the app's to read.
Result<std::string> opaque_form(const std::string& scheme, std::string_view text) {
  const std::string_view rest = text.substr(scheme.size() + 1);
  if (rest.empty()) return bad_url("The URL has nothing after its scheme.");
  if (rest.starts_with("//") && contains(rest.substr(0, rest.find_first_of("/?#", 2)), '@')) {
    return bad_url("The URL has a user name or password. Remove everything up to the @.");
  }
  return scheme + ':' + percent_encode(rest, is_visible);
}

}  // namespace

bool is_dangerous_scheme(std::string_view scheme) {
  return scheme == "javascript" || scheme == "data" || scheme == "file" || scheme == "vbscript" ||
         scheme == "blob";
}

Result<TargetUrl> TargetUrl::check(std::string_view text, const TargetPolicy& policy,
                                   std::span<const WebUrl> own_bases) {
  text = trim(text);
  if (text.empty()) return bad_url("The URL is empty.");
  if (text.size() > policy.max_length) return too_long(text.size(), policy);
  if (!is_utf8(text)) return bad_url("The URL is not UTF-8 text.");
  if (has_control_character(text)) {
    return bad_url(
        "The URL has a control character, such as a line break or a tab. Remove or percent-encode it.");
  }

  const auto scheme = scheme_of(text);
  if (!scheme) return bad_url("The URL has no scheme. Start it with https:// or http://.");
  if (is_dangerous_scheme(*scheme) || std::ranges::find(policy.schemes, *scheme) == policy.schemes.end()) {
    return bad_url("The scheme {} is not allowed. Start the URL with one of these: {}.", quote(*scheme),
                   fmt::join(policy.schemes, ", "));
  }

  TRY_ASSIGN(auto stored,
             scheme_has_host(*scheme) ? web_form(text, policy, own_bases) : opaque_form(*scheme, text));
  if (stored.size() > policy.max_length) return too_long(stored.size(), policy);
  return TargetUrl(std::move(stored));
}

}  // namespace linnet
