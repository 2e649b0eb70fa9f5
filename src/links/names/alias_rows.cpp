#include "links/names/alias_rows.hpp"

#include "links/store/link_reader.hpp"

namespace linnet {

Link alias_row(const Link& link, const std::string& alias, LetterCase letter_case) {
  return {.domain = link.domain,
          .workspace = link.workspace,
          .creator = link.creator,
          .code = Code::trusted(alias),
          .lifecycle = {.is_deleted = true},
          .created_at = link.created_at,
          .updated_at = link.created_at,
          .alias_of = link.key(letter_case).code};
}

Future<Result<Links>> follow_aliases(LinkReader& store, Future<Result<Links>> finding) {
  CO_TRY_ASSIGN(Links found, co_await finding);
  std::vector<LinkKey> keys;
  for (const std::optional<Link>& row : found) {
    if (row && row->is_alias()) keys.push_back({row->domain, row->alias_of});
  }
  if (keys.empty()) co_return found;
  CO_TRY_ASSIGN(Links meant, co_await store.find(std::move(keys)));
  for (auto next = meant.begin(); std::optional<Link> & row : found) {
    if (!row || !row->is_alias()) continue;
    std::optional<Link>& link = *next++;
    if (link && !link->has_alias(*row)) link.reset();
    row = std::move(link);
  }
  co_return found;
}

}  // namespace linnet
