#include "links/link_editor.hpp"

#include "base/text/unicode.hpp"
#include "links/store/link_writer.hpp"

namespace linnet {

Error no_such_link(std::string_view code) {
  return make_error(ErrorCode::not_found, "No link has the code {}.", quote(code));
}

Error link_is_gone(const Link& link) {
  if (link.is_erased())
    return make_error(ErrorCode::gone, "The link {} was erased, for good.", quote(link.code.text()));
  return make_error(ErrorCode::gone, "The link {} was deleted. Restore it to use it again.",
                    quote(link.code.text()));
}

Future<Result<Link>> LinkEditor::change(CallerId by, LinkName name, Edit edit) {
  Edit unless_alias = [&](Link row) {
    return row.is_alias() ? Result<Link>(std::move(row)) : edit(std::move(row));
  };
  CO_TRY_ASSIGN(Link row, co_await change_row(by, name, std::move(unless_alias)));
  if (!row.is_alias()) co_return row;
  Edit if_listed = [&](Link link) {
    return link.has_alias(row) ? edit(std::move(link)) : no_such_link(name.code);
  };
  LinkName own{row.domain, row.alias_of};
  co_return co_await change_row(by, std::move(own), std::move(if_listed));
}

Future<Result<Link>> LinkEditor::change_row(CallerId by, LinkName name, Edit edit) {
  const std::optional<LinkKey> parsed =
      LinkKey::parse(name.domain, name.code, store_.code_scheme().format.letter_case);
  if (!parsed) co_return no_such_link(name.code);
  const LinkKey& key = *parsed;
  const Actor actor{by, clock_.now()};
  LinkWriter::Edit dated = [&](const Link& link) {
    Result<Link> edited = edit(link);
    if (edited && *edited != link) edited->updated_at = actor.at;
    return edited;
  };
  CO_TRY_ASSIGN(std::optional<Link> link, co_await store_.edit(key, actor, std::move(dated)));
  if (!link) co_return no_such_link(name.code);
  Change changed{key, link->version};
  Link stored = std::move(*link);
  co_await evict_(std::move(changed));
  co_return stored;
}

Future<Result<Spending>> LinkEditor::spend_click(LinkKey key, std::string receipt) {
  const ClickRequest request{std::move(key), clock_.now(), std::move(receipt)};
  CO_TRY_ASSIGN(std::optional<Spending> outcome, co_await store_.spend_click(request));
  if (!outcome) co_return no_such_link(request.key.code);
  Spending spending = std::move(*outcome);
  Change changed{request.key, spending.link.version};
  if (spending.link.status_at(request.now) != LinkStatus::active) co_await evict_(std::move(changed));
  co_return spending;
}

}  // namespace linnet
