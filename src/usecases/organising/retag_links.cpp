#include "usecases/organising/retag_links.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"
#include "links/fields/field_kinds.hpp"
#include "listing/selection.hpp"

namespace linnet {

Future<Result<StartedEdit>> RetagLinks::replace(const CallContext& call, std::string tag,
                                                std::optional<std::string> name, Waiting waiting) {
  CO_TRY(call.require(Right::edit));
  std::vector<std::string> names;
  if (name) names.push_back(std::move(*name));
  CO_TRY(kinds::Tags::check(names, {policy_.targets, {}, policy_.cleared_link()}));

  LinkSearch search{.filter = {.with_tags = {{tag}}, .takes_deleted = true}};
  PageWanted one{.limit = 1};
  CO_TRY_ASSIGN(const LinkIds found, co_await lists_.ids(call, search, std::move(one)));
  if (found.ids.empty()) co_return make_error(ErrorCode::not_found, "No link has the tag {}.", quote(tag));

  if (!names.empty() && tag_key(names.front()) != tag_key(tag)) {
    // A report does not follow into a merge, where it would show links that were never shared.
    LinkSearch others{.filter = {.with_tags = {names}, .takes_deleted = true}};
    PageWanted any{.limit = 1};
    CO_TRY_ASSIGN(const LinkIds merged, co_await lists_.ids(call, std::move(others), std::move(any)));
    if (merged.ids.empty()) CO_TRY(co_await shares_.follow_tag(call, tag, names.front()));
  }

  EditOrder order{.call = call, .as_of = listing::latest_true_date(call.now)};
  CO_TRY_ASSIGN(order.links, co_await lists_.filter_for(call, std::move(search)));
  order.edit = [key = tag_key(tag), names](Link link) -> Result<Link> {
    for (const std::string& had : std::exchange(link.tags, {})) {
      if (tag_key(had) == key && names.empty()) continue;
      const std::string& now = tag_key(had) == key ? names.front() : had;
      if (std::ranges::count(link.tags, tag_key(now), tag_key) == 0) link.tags.push_back(now);
    }
    return link;
  };
  co_return jobs_.start(std::move(order), waiting);
}

}  // namespace linnet
