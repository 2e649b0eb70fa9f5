#pragma once

#include <string>
#include <string_view>

#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"
#include "base/text/text.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// A request for a short link, as the HTTP thread saw it. The texts are borrowed, and may be any bytes.
struct Visit {
  LinkRef link;
  Instant at;
  IpAddress address;
  std::string_view user_agent;
  std::string_view referrer;
  /// The traffic's source, as `source_in` gives it.
  std::string_view source;
  /// The code that was asked for, if no link has it. `link` then has only a domain.
  std::string_view missed_code;
  /// The target that an A/B split chose, if the link has a split.
  std::string_view variant;
  /// The part of the destination's query that has its utm_ parameters, as `campaign_in` gives it.
  std::string_view campaign;
  /// Whether it came as a browser's does when a person opens a link: from a page or a form, or with their
  /// languages.
  bool looks_attended = true;

  [[nodiscard]] bool is_miss() const { return link.id == LinkId{}; }
};

/// A short URL's utm_source, still encoded, or else "qr" if it has the parameter that QR codes carry.
inline std::string_view source_in(std::string_view query) {
  std::string_view source;
  while (!query.empty()) {
    const auto [parameter, rest] = cut(query, '&');
    const auto [name, value] = cut(parameter, '=');
    if (name == "utm_source" && !value.empty()) return value;
    if (name == "qr") source = name;
    query = rest;
  }
  return source;
}

/// The most that `campaign_in` gives.
inline constexpr std::size_t longest_campaign = 6400;

/// A URL's query from its first utm_ parameter on, still encoded. If that is long, only the utm_ parameters
/// are copied into `buffer`, each cut to what a label can hold.
inline std::string_view campaign_in(std::string_view url, std::string& buffer) {
  constexpr std::size_t short_query = 512;
  constexpr std::size_t longest_parameter = longest_campaign / 5 - 1;
  const std::size_t mark = url.find('?');
  if (mark == std::string_view::npos) return {};
  std::string_view query = url.substr(0, url.find('#'));
  query.remove_prefix(std::min(mark + 1, query.size()));
  while (!query.empty() && !query.starts_with("utm_")) query = cut(query, '&').after;
  if (query.size() <= short_query) return query;

  buffer.clear();
  for (const std::string_view name :
       {"utm_source=", "utm_medium=", "utm_campaign=", "utm_term=", "utm_content="}) {
    std::string_view rest = query;
    while (!rest.empty() && !rest.starts_with(name)) rest = cut(rest, '&').after;
    buffer.append(cut(rest, '&').before.substr(0, longest_parameter)) += '&';
  }
  return buffer;
}

}  // namespace linnet
