#include "links/links_by_id.hpp"

#include <algorithm>

#include "links/store/link_reader.hpp"

namespace linnet {

Future<Result<LinksWithIds>> links_with(LinkReader& store, std::vector<LinkId> ids) {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  CO_TRY_ASSIGN(auto found, co_await store.find_by_id(std::move(ids)));
  LinksWithIds links;
  for (std::optional<Link>& link : found) {
    if (link) links.emplace(link->id, std::move(*link));
  }
  co_return links;
}

}  // namespace linnet
