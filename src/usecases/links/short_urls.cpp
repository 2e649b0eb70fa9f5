#include "usecases/links/short_urls.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/names/alias_rows.hpp"
#include "links/store/link_reader.hpp"
#include "resolve/spellings.hpp"

namespace linnet {
namespace {

Result<WebUrl> parse_pasted(std::string_view pasted) {
  pasted = trim(pasted);
  pasted.remove_prefix(std::min(pasted.find_first_not_of("<([\"'"), pasted.size()));
  const std::string text = printable(pasted);
  return WebUrl::parse(contains(cut(text, '?').before, "://") ? text : "http://" + text);
}

}  // namespace

std::optional<OwnUrl> read_own_url(const CallContext& call, std::string_view text) {
  const Result<WebUrl> url = parse_pasted(text);
  if (!url) return std::nullopt;
  const std::string_view host = url->host.without_final_dots();
  const std::string path = url->rest.substr(0, url->rest.find_first_of("?#"));
  if (const Domain* const custom = call.directory->domain_serving(host, call.base_host))
    return OwnUrl{custom->domain_id(), path.substr(1)};
  for (const WebUrl& base : call.bases) {
    const std::string_view own = base.host.without_final_dots();
    if (host != own && host != fmt::format("www.{}", own)) continue;
    if (path == "/") return OwnUrl();
    if (path.starts_with(base.rest)) return OwnUrl{default_domain, path.substr(base.rest.size())};
  }
  return std::nullopt;
}

Future<Result<std::optional<Link>>> link_behind(LinkReader& store, OwnUrl url) {
  const std::vector<Spelling> spellings =
      spellings_of(url.domain, url.path, store.code_scheme().format.letter_case);
  std::vector<LinkKey> keys(spellings.size());
  std::ranges::transform(spellings, keys.begin(), &Spelling::key);
  CO_TRY_ASSIGN(Links found, co_await follow_aliases(store, store.find(std::move(keys))));
  for (std::size_t i = 0; i < found.size(); ++i) {
    std::optional<Link>& link = found[i];
    if (link && (spellings[i].rest.empty() || link->options.forward_path)) co_return std::move(link);
  }
  co_return std::nullopt;
}

Future<Result<Link>> link_at(LinkReader& store, const CallContext& call, std::string short_url) {
  if (!parse_pasted(short_url))
    co_return invalid("Give the whole short link, such as https://example.com/abc.");
  const std::optional<OwnUrl> url = read_own_url(call, short_url);
  if (!url)
    co_return make_error(
        ErrorCode::not_found,
        "{} is not a link of this service, whose links start with {} or with one of its custom domains.",
        quote(trim(short_url)), call.bases.front().text());
  const auto finding = link_behind(store, *url);
  CO_TRY_ASSIGN(std::optional<Link> link, co_await finding);
  if (link) co_return std::move(*link);
  co_return make_error(ErrorCode::not_found, "This service has no link {}.", quote(trim(short_url)));
}

}  // namespace linnet
