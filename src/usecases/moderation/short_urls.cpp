#include "usecases/moderation/short_urls.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/store/link_reader.hpp"
#include "resolve/spellings.hpp"

namespace linnet {

Future<Result<Link>> link_at(LinkReader& store, const CallContext& call, std::string short_url) {
  const std::string text = printable(trim(short_url));
  const auto url = WebUrl::parse(contains(text, "://") ? text : "http://" + text);
  if (!url) co_return invalid("Give the whole short link, such as https://example.com/abc.");
  const std::string_view host = url->host.without_final_dots();
  const Domain* const custom = call.directory->domain_serving(host, call.base_host);
  const auto base = std::ranges::find_if(call.bases, [&](const WebUrl& one) {
    const std::string_view own = one.host.without_final_dots();
    return (host == own || host == fmt::format("www.{}", own)) && url->rest.starts_with(one.rest);
  });
  if (custom == nullptr && base == call.bases.end())
    co_return make_error(
        ErrorCode::not_found,
        "{} is not a link of this service, whose links start with {} or with one of its custom domains.",
        quote(text), call.bases.front().text());
  std::string_view path = std::string_view(url->rest).substr(0, url->rest.find_first_of("?#"));
  path.remove_prefix(custom == nullptr ? base->rest.size() : 1);
  CO_TRY_ASSIGN(auto found, co_await store.find(
                                keys_for_path(custom == nullptr ? default_domain : custom->domain_id(),
                                              percent_decode(path), store.code_scheme().format.letter_case)));
  for (std::optional<Link>& link : found) {
    if (link) co_return std::move(*link);
  }
  co_return make_error(ErrorCode::not_found, "This service has no link {}.", quote(text));
}

}  // namespace linnet
