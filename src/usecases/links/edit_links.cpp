#include "usecases/links/edit_links.hpp"

namespace linnet {

Future<Result<Link>> change_own_link(LinkEditor& editor, const CallContext& call, LinkName name,
                                     LinkEditor::Edit edit) {
  CO_TRY(call.require(Right::edit));
  LinkEditor::Edit guarded = [&](Link link) -> Result<Link> {
    if (!call.reaches(link.ref())) return no_such_link(name.code);
    return edit(std::move(link));
  };
  co_return co_await editor.change(call.caller.id, name, std::move(guarded));
}

Future<Result<Link>> EditLinks::edit(const CallContext& call, LinkName name, LinkEdit wanted) {
  CO_TRY(call.require(Right::edit));
  if (const std::string* const password = wanted.details.get(&LinkOptions::password_hash);
      password != nullptr && !password->empty()) {
    CO_TRY_ASSIGN(std::string hash, co_await passwords_.hash(*password));
    wanted.details.set(&LinkOptions::password_hash, std::move(hash));
  }
  const Link cleared = policy_.cleared_link();
  const FieldRules rules{policy_.targets, call.bases, cleared};
  CO_TRY_ASSIGN(const CheckedDetails details, CheckedDetails::check(std::move(wanted.details), rules));
  CO_TRY_ASSIGN(Verdict verdict, co_await safety_.check_edit(call.caller, details.destinations()));

  LinkState before{};
  LinkEditor::Edit apply = [&](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return link_is_gone(link);
    before = link.lifecycle.state;
    const LinkState state = wanted.state.value_or(before);
    if (state != before && !call.caller.is_admin && (is_moderated(state) || is_moderated(before)))
      return forbidden("Only an admin can set or lift a quarantine or a ban.");
    link.lifecycle.state = under(verdict, state);
    TRY(details.apply_to(link));
    return link;
  };
  CO_TRY_ASSIGN(Link edited, co_await change_own_link(editor_, call, std::move(name), std::move(apply)));
  if (verdict.state == LinkState::held) verdict.reason = "Its new destinations could not be scanned at once.";
  if (edited.lifecycle.state != before) co_await safety_.note(edited, verdict.reason);
  co_return edited;
}

Future<Result<Link>> EditLinks::remove(const CallContext& call, LinkName name) {
  return change_own_link(editor_, call, std::move(name), [](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return link_is_gone(link);
    link.lifecycle.is_deleted = true;
    return link;
  });
}

Future<Result<Link>> EditLinks::restore(const CallContext& call, LinkName name) {
  return change_own_link(editor_, call, std::move(name), [](Link link) -> Result<Link> {
    if (link.is_erased()) return link_is_gone(link);
    link.lifecycle.is_deleted = false;
    return link;
  });
}

}  // namespace linnet
