#include "links/targets/link_cycles.hpp"

#include <absl/container/flat_hash_set.h>

#include "base/text/unicode.hpp"

namespace linnet {
namespace {

/// The codes that a visit falls back on when no link has this one.
std::vector<std::string> shorter_codes(std::string_view code) {
  std::vector<std::string> codes;
  const std::u32string points = code_points(code);
  for (std::size_t size = 1; size < points.size(); ++size) {
    const std::u32string_view tail = std::u32string_view(points).substr(size);
    if (tail.front() == '/' || std::ranges::none_of(tail, is_letter_or_digit))
      codes.push_back(to_utf8(points.substr(0, size)));
  }
  return codes;
}

/// The links of this service that a visitor may come to next.
Future<Result<std::vector<Link>>> next_hops(Link link, const LinkWeb& web) {
  std::vector<Link> hops;
  for (const std::string& destination : link.destinations()) {
    const Result<WebUrl> url = WebUrl::parse(destination);
    const std::optional<LinkName> own = url ? web.own_link(*url) : std::nullopt;
    if (!own) continue;
    const DomainId domain = own->domain;
    std::vector<std::string> codes = shorter_codes(printable(own->code));
    codes.insert(codes.begin(), own->code);
    for (const std::string& code : codes) {
      LinkKey key = LinkKey::parse(domain, code, web.letter_case).value_or(LinkKey());
      CO_TRY_ASSIGN(auto found, co_await web.find(std::move(key)));
      std::optional<Link>& hop = found;
      if (!hop) continue;
      hops.push_back(std::move(*hop));
      if (&code == codes.data()) break;
    }
  }
  co_return hops;
}

}  // namespace

Future<Result<>> check_for_cycle(Link link, const LinkWeb& web) {
  constexpr std::size_t most_links = 20;
  const LinkKey start = link.key(web.letter_case);
  std::vector<Link> waiting{std::move(link)};
  absl::flat_hash_set<LinkKey> reached;
  while (!waiting.empty()) {
    auto hops = co_await next_hops(std::move(waiting.back()), web);
    waiting.pop_back();
    CO_TRY(hops);
    for (Link& hop : *hops) {
      if (reached.insert(hop.key(web.letter_case)).second) waiting.push_back(std::move(hop));
    }
    if (reached.size() > most_links || reached.contains(start))
      co_return make_error(ErrorCode::invalid_url,
                           "The URL is a short link that leads back to this one, or through over {} others.",
                           most_links);
  }
  co_return Done{};
}

}  // namespace linnet
