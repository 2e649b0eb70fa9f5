#include "usecases/links/find_links.hpp"

#include "links/link_editor.hpp"
#include "links/names/alias_rows.hpp"
#include "links/store/link_reader.hpp"

namespace linnet {

LinkKey FindLinks::key_of(const LinkName& name) const {
  return LinkKey::parse(name.domain, name.code, store_.code_scheme().format.letter_case).value_or(LinkKey());
}

Future<Result<std::vector<Result<Link>>>> FindLinks::look_up(const CallContext& call,
                                                             std::vector<LinkName> names) {
  CO_TRY(call.require(Right::read));
  std::vector<LinkKey> keys;
  keys.reserve(names.size());
  for (const LinkName& name : names) keys.push_back(key_of(name));
  auto finding =
      find_copies_ && keys.size() > 1 ? find_copies_(std::move(keys)) : store_.find(std::move(keys));
  CO_TRY_ASSIGN(Links found, co_await follow_aliases(store_, std::move(finding)));
  std::vector<Result<Link>> answers;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::optional<Link>& link = found[i];
    if (!link || !call.reaches(link->ref())) {
      answers.emplace_back(no_such_link(names[i].code));
    } else if (link->lifecycle.is_deleted) {
      answers.emplace_back(link_is_gone(*link));
    } else {
      answers.emplace_back(std::move(*link));
    }
  }
  co_return answers;
}

Future<Result<Link>> FindLinks::get(const CallContext& call, LinkName name) {
  CO_TRY_ASSIGN(Link link, co_await get_even_deleted(call, std::move(name)));
  if (link.lifecycle.is_deleted) co_return link_is_gone(link);
  co_return link;
}

Future<Result<Link>> FindLinks::get_even_deleted(const CallContext& call, LinkName name) {
  CO_TRY(call.require(Right::read));
  std::vector<LinkKey> keys{key_of(name)};
  CO_TRY_ASSIGN(Links found, co_await follow_aliases(store_, store_.find(std::move(keys))));
  std::optional<Link>& link = found.front();
  if (!link || !call.reaches(link->ref())) co_return no_such_link(name.code);
  co_return std::move(*link);
}

Future<Result<LinksWithIds>> FindLinks::mentioned(WorkspaceId workspace, std::vector<LinkId> ids) {
  CO_TRY_ASSIGN(LinksWithIds links, co_await links_with(store_, std::move(ids)));
  for (auto& [id, link] : links) {
    if (link.workspace != workspace)
      link = {.id = id, .domain = link.domain, .workspace = workspace, .code = link.code};
  }
  co_return links;
}

}  // namespace linnet
