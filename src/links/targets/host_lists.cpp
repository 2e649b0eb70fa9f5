#include "links/targets/host_lists.hpp"

#include <algorithm>

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/targets/web_url.hpp"

namespace linnet {
namespace {

std::string escape_once(std::string_view text) {
  std::string plain(text);
  for (std::string before; before != plain;) plain = percent_decode(before = plain);
  return percent_encode(plain, [](char c) { return is_visible(c) && c != '#' && c != '%'; });
}

}  // namespace

std::string canonical_path(std::string_view target) {
  const std::string_view host = host_of(target);
  std::string_view rest =
      cut(target.substr(host.empty() ? target.size() : host.data() - target.data()), '#').before;
  rest.remove_prefix(std::min(rest.size(), rest.find_first_of("/?")));
  std::string whole = escape_once(cut(rest, '?').before);
  std::ranges::replace(whole, '\\', '/');

  std::string path = "/";
  const std::vector<std::string_view> segments = split(whole, '/');
  for (const std::string_view& segment : segments) {
    if (segment == ".." && path.size() > 1) path.resize(path.rfind('/', path.size() - 2) + 1);
    if (segment.empty() || segment == "." || segment == "..") continue;
    (path += segment) += &segment == &segments.back() ? "" : "/";
  }
  return contains(rest, '?') ? path + '?' + escape_once(cut(rest, '?').after) : path;
}

Result<std::string> parse_pattern(std::string_view text) {
  text = trim(text);
  if (text.starts_with("*.")) text.remove_prefix(2);
  if (text.starts_with('.')) text.remove_prefix(1);
  const bool is_plain = is_utf8(text) && !has_control_character(text) && text.size() <= 2048;
  const bool has_scheme = to_lower(text).starts_with("http://") || to_lower(text).starts_with("https://");
  const auto url = WebUrl::parse(is_plain ? (has_scheme ? "" : "http://") + std::string(text) : "http://");
  if (!url || contains(url->host.text(), '*'))
    return invalid("{} is neither a host nor the start of a URL.", quote(text));
  const std::string whole = url->text();
  const std::string path = canonical_path(whole);
  return std::string(host_of(whole)) + (path == "/" ? "" : path);
}

void HostLists::add(std::string_view pattern, bool blocks) {
  const std::string_view host = cut(pattern, '/').before;
  by_host_[std::string(host)].push_back({to_lower(pattern.substr(host.size())), blocks});
  digest_ += quick_hash(pattern, blocks ? 1 : 0);
}

bool HostLists::looks_at_paths_of(std::string_view host) const {
  for (; !host.empty(); host = cut(host, '.').after) {
    const auto entries = by_host_.find(absl::string_view(host.data(), host.size()));
    if (entries != by_host_.end() &&
        std::ranges::any_of(entries->second, [](const Entry& entry) { return !entry.path.empty(); }))
      return true;
  }
  return false;
}

HostLists::Match HostLists::match(std::string_view target) const {
  // Any longer host goes before any path.
  constexpr std::size_t host_weight = 65536;
  Match best;
  if (empty()) return best;
  for (std::string_view host = host_of(target); !host.empty() && best.length == 0;
       host = cut(host, '.').after) {
    const auto entries = by_host_.find(absl::string_view(host.data(), host.size()));
    if (entries == by_host_.end()) continue;
    std::string path;
    for (const Entry& entry : entries->second) {
      if (!entry.path.empty() && path.empty()) path = to_lower(canonical_path(target));
      if (path.starts_with(entry.path))
        best = std::max(best, {host.size() * host_weight + entry.path.size(), entry.blocks});
    }
  }
  return best;
}

}  // namespace linnet
