#include "api/foreign/long_lists.hpp"

#include <algorithm>

namespace linnet::api {

Future<Result<TalliedPage>> take_links(const UseCases& use, const CallContext& call,
                                       std::span<const LinkId>& ids) {
  const std::span<const LinkId> some = ids.first(std::min(ids.size(), max_items));
  ids = ids.subspan(some.size());
  return use.list_links.with_ids(call, {some.begin(), some.end()});
}

}  // namespace linnet::api
