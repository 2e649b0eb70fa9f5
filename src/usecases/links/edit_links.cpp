#include "usecases/links/edit_links.hpp"
#include <algorithm>
#include <set>
#include "base/text/unicode.hpp"
#include "links/fields/field_kinds.hpp"

namespace linnet {

namespace {

/// `removed` has the tags' keys.
Result<> retag(Link& link, const std::set<std::string>& removed, const std::vector<std::string>& added,
               const TargetPolicy& targets) {
  std::erase_if(link.tags, [&](const std::string& tag) { return removed.contains(tag_key(tag)); });
  if (added.empty()) return Done{};
  link.tags.insert(link.tags.end(), added.begin(), added.end());
  return kinds::Tags::check(link.tags, {targets, {}, link});
}

}  // namespace

Error link_has_changed(const Link& link) {
  return make_error(ErrorCode::changed,
                    "The link {} has been changed meanwhile, so nothing was done to it. Look at it again.",
                    quote(link.code.text()));
}

Result<> SeenVersions::check(const Link& link) const {
  if (versions && std::ranges::count(*versions, link.version) == 0) return link_has_changed(link);
  return Done{};
}

Future<Result<Link>> change_own_link(LinkEditor& editor, const CallContext& call, LinkName name,
                                     LinkEditor::Edit edit) {
  CO_TRY(call.require(Right::edit));
  LinkEditor::Edit guarded = [&](Link link) -> Result<Link> {
    if (!call.reaches(link.ref())) return no_such_link(name.code);
    return edit(std::move(link));
  };
  co_return co_await editor.change(call.caller.id, name, std::move(guarded));
}

Future<Result<EditLinks::Checked>> EditLinks::check(const CallContext& call, LinkEdit wanted) {
  CO_TRY(call.require(Right::edit));
  if (const std::string* const password = wanted.details.get(&LinkOptions::password_hash);
      password != nullptr && !password->empty()) {
    CO_TRY_ASSIGN(std::string hash, co_await passwords_.hash(*password));
    wanted.details.set(&LinkOptions::password_hash, std::move(hash));
  }
  const Link cleared = policy_.cleared_link();
  const FieldRules rules{policy_.targets, call.bases, cleared};
  CO_TRY_ASSIGN(const CheckedDetails details, CheckedDetails::check(std::move(wanted.details), rules));
  CO_TRY(kinds::Tags::check(wanted.add_tags, rules));
  std::set<std::string> removed;
  for (const std::string& tag : wanted.remove_tags) removed.insert(tag_key(tag));

  LinkEditor::Edit apply = [details, removed = std::move(removed), added = std::move(wanted.add_tags),
                            new_state = wanted.state, is_admin = call.caller.is_admin,
                            &targets = policy_.targets](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return link_is_gone(link);
    const LinkState before = link.lifecycle.state;
    const LinkState state = new_state.value_or(before);
    if (state != before && !is_admin && (is_moderated(state) || is_moderated(before)))
      return forbidden("Only an admin can set or lift a quarantine or a ban.");
    link.lifecycle.state = state;
    TRY(details.apply_to(link));
    TRY(retag(link, removed, added, targets));
    return link;
  };
  co_return Checked{std::move(apply), details.destinations()};
}

Future<Result<Link>> EditLinks::edit(const CallContext& call, LinkName name, LinkEdit wanted,
                                     SeenVersions seen) {
  CO_TRY_ASSIGN(const Checked checked, co_await check(call, std::move(wanted)));
  CO_TRY_ASSIGN(const Verdict verdict, co_await safety_.check_edit(call.caller, checked.destinations));
  LinkState before{};
  LinkEditor::Edit apply = [&](const Link& link) -> Result<Link> {
    if (!link.lifecycle.is_deleted) TRY(seen.check(link));
    before = link.lifecycle.state;
    TRY_ASSIGN(Link after, checked.apply(link));
    after.lifecycle.state = under(verdict, after.lifecycle.state);
    return after;
  };
  CO_TRY_ASSIGN(Link edited, co_await names_.change(call, std::move(name), std::move(apply)));
  co_await note_state(edited, before, verdict);
  co_return edited;
}

Future<Done> EditLinks::note_state(const Link& edited, LinkState before, Verdict verdict) {
  if (verdict.state == LinkState::held) verdict.reason = "Its new destinations could not be scanned at once.";
  if (edited.lifecycle.state != before) co_await safety_.note(edited, verdict.reason);
  co_return Done{};
}

Future<Result<Link>> EditLinks::remove(const CallContext& call, LinkName name, SeenVersions seen) {
  return change_own_link(editor_, call, std::move(name), [seen = std::move(seen)](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return link_is_gone(link);
    TRY(seen.check(link));
    link.lifecycle.is_deleted = true;
    return link;
  });
}

Result<Link> EditLinks::restored(Link link) {
  if (link.is_erased()) return link_is_gone(link);
  link.lifecycle.is_deleted = false;
  return link;
}

Future<Result<Link>> EditLinks::restore(const CallContext& call, LinkName name) {
  return change_own_link(editor_, call, std::move(name), restored);
}

}  // namespace linnet
