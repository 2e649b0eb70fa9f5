#include "usecases/links/retag_links.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"

namespace linnet {

Future<Result<>> RetagLinks::rename(const CallContext& call, std::string tag, std::string name) {
  tag = normalise_tag(tag);
  name = normalise_tag(name);
  CO_TRY_ASSIGN(const auto tags, co_await lists_.tags(call));
  if (std::ranges::count(tags, tag, &TagCount::tag) == 0)
    co_return make_error(ErrorCode::not_found, "No link has the tag {}.", quote(tag));
  if (tag != name && std::ranges::count(tags, name, &TagCount::tag) > 0)
    co_return make_error(ErrorCode::conflict, "The tag {} is in use already.", quote(name));
  co_return co_await replace(call, std::move(tag), std::move(name));
}

Future<Result<>> RetagLinks::replace(const CallContext& call, std::string tag,
                                     std::optional<std::string> other) {
  LinkQuery query{.tag = tag};
  for (bool has_more = !tag.empty(); has_more; has_more = !query.cursor.empty()) {
    CO_TRY_ASSIGN(Page<Link> page, co_await lists_.list(call, query));
    std::vector<Future<Result<Link>>> edits;
    for (Link& link : page.items) {
      if (other) {
        std::ranges::replace(link.tags, tag, *other);
      } else {
        std::erase(link.tags, tag);
      }
      edits.push_back(
          edits_.edit(call, LinkName::of(link), {LinkDetails().set(&Link::tags, std::move(link.tags))}));
    }
    Result<> outcome;
    for (const Future<Result<Link>>& edit : edits) {
      const Result<Link> edited = co_await edit;
      if (!edited && edited.error().code != ErrorCode::gone) outcome = edited.error();
    }
    CO_TRY(outcome);
    query.cursor = std::move(page.next_cursor);
  }
  co_return Done{};
}

}  // namespace linnet
