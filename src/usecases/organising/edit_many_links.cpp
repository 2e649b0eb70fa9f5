#include "usecases/organising/edit_many_links.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

Result<Host> host_in(std::string_view member, std::string_view text) {
  Result<Host> host = Host::parse(printable(trim(text)));
  if (host) return host;
  return invalid(R"("{}" is {}, and must be a host such as example.com, with no scheme, port or path.)",
                 member, quote(text));
}

/// The fields that it changes are checked as an edit's are.
Result<Link> with_host_replaced(Link link, const Host& from, const Host& to, const FieldRules& rules) {
  const Retarget retarget = [&](const std::string& destination) {
    Result<WebUrl> url = WebUrl::parse(destination);
    if (!url || url->host != from) return destination;
    url->host = to;
    return url->text();
  };
  Link changed = link;
  LinkDetails details;
  for (const LinkField* const field : link_fields()) {
    const std::vector<std::string> before = changed.destinations();
    field->change_destinations(changed, retarget);
    if (changed.destinations() != before) details.copy(*field, changed);
  }
  TRY_ASSIGN(const CheckedDetails checked, CheckedDetails::check(std::move(details), rules));
  TRY(checked.apply_to(link));
  return link;
}

Result<Link> deleted(Link link) {
  link.lifecycle.is_deleted = true;
  return link;
}

}  // namespace

Future<Result<StartedEdit>> EditManyLinks::start(const CallContext& call, BulkEdit wanted, Waiting waiting) {
  CO_TRY(call.require(Right::edit));
  EditOrder order{
      .call = call, .is_dry_run = wanted.is_dry_run, .as_of = wanted.as_of.value_or(clock_.now())};
  CO_TRY_ASSIGN(order.edit, co_await edit_for(call, wanted));
  if (LinkSearch* const search = std::get_if<LinkSearch>(&wanted.links)) {
    CO_TRY_ASSIGN(order.links, co_await lists_.filter_for(call, std::move(*search)));
  } else {
    order.links = std::get<std::vector<LinkName>>(std::move(wanted.links));
  }
  co_return jobs_.start(std::move(order), waiting);
}

Future<Result<LinkEditor::Edit>> EditManyLinks::edit_for(const CallContext& call, BulkEdit& wanted) {
  if (wanted.action == BulkEdit::Action::remove) co_return LinkEditor::Edit(deleted);
  if (wanted.action == BulkEdit::Action::restore) co_return LinkEditor::Edit(EditLinks::restored);
  const std::vector<std::string>* const aliases = wanted.changes.details.get(&Link::aliases);
  const std::string* const id = wanted.changes.details.get(&Link::external_id);
  if ((aliases != nullptr && !aliases->empty()) || (id != nullptr && !id->empty()))
    co_return invalid(
        R"(An alias or an external id is for one link, so an edit of many can only clear "aliases" and "external_id".)");

  CO_TRY_ASSIGN(EditLinks::Checked checked, co_await edits_.check(call, std::move(wanted.changes)));
  const std::optional<BulkEdit::HostChange> host = wanted.host;
  if (!host) co_return std::move(checked.apply);
  CO_TRY_ASSIGN(const Host from, host_in("from", host->from));
  CO_TRY_ASSIGN(const Host to, host_in("to", host->to));
  LinkEditor::Edit both = [apply = std::move(checked.apply), from, to, bases = call.bases,
                           &policy = policy_](const Link& link) -> Result<Link> {
    TRY_ASSIGN(Link edited, apply(link));
    return with_host_replaced(std::move(edited), from, to, {policy.targets, bases, link});
  };
  co_return both;
}

}  // namespace linnet
