#include "listing/chunk/entry.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/fields/link_details.hpp"
#include "links/targets/host_lists.hpp"

namespace linnet::listing {
namespace {

/// A destination as people read it: with no escapes, and its host in its own script. Empty if it is stored
/// so.
std::string readable(const std::string& destination) {
  const std::string_view host = host_of(destination);
  const bool is_punycode = contains(host, "xn--");
  if (!is_punycode && !contains(destination, '%')) return "";
  std::string url = destination;
  if (is_punycode) url.replace(host.data() - destination.data(), host.size(), domain_to_unicode(host));
  url = percent_decode(url);
  return is_utf8(url) ? url : printable(url);
}

std::string text_of(const Link& link, const std::vector<std::string>& destinations) {
  std::string text = to_lower(link.target.text()) + '\n' + fold_for_search(link.title);
  const auto add = [&](std::string_view part) {
    if (!part.empty()) text.append(1, '\n').append(fold_for_search(part));
  };
  add(link.code.text());
  std::ranges::for_each(link.aliases, add);
  std::ranges::for_each(link.tags, add);
  add(link.notes);
  add(link.external_id);
  for (const std::string& destination : destinations) {
    if (destination != link.target.text()) add(destination);
    add(readable(destination));
  }
  // It is searched as a C string.
  std::ranges::replace(text, '\0', ' ');
  return text;
}

}  // namespace

Entry::Entry(const Link& link, Extent extent)
    : id(link.id),
      created_at(link.created_at),
      starts_at(link.options.starts_at),
      lifecycle(link.lifecycle),
      domain(link.domain),
      earlier_clicks(link.options.earlier.clicks),
      earlier_bot_clicks(link.options.earlier.bot_clicks),
      code(to_lower(link.code.text())) {
  for (const std::string& tag : link.tags) {
    const std::string start = tag_key(tag) + '\n';
    if (std::ranges::none_of(tags, [&](const std::string& one) { return one.starts_with(start); }))
      tags.push_back(start + tag);
  }
  const std::vector<std::string> destinations = link.destinations();
  for (const std::string& destination : destinations) {
    const std::string_view host = host_of(destination);
    if (!host.empty() && std::ranges::count(hosts, host) == 0) hosts.emplace_back(host);
  }
  if (extent == Extent::with_text) text = text_of(link, destinations);
}

std::size_t Entry::bytes() const {
  std::size_t sum = sizeof(Entry) + code.size() + text.size();
  for (const std::string& tag : tags) sum += sizeof(std::string) + tag.size();
  for (const std::string& host : hosts) sum += sizeof(std::string) + host.size();
  return sum;
}

}  // namespace linnet::listing
