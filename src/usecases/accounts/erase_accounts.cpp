#include "usecases/accounts/erase_accounts.hpp"

#include "accounts/rules/users.hpp"
#include "accounts/rules/workspaces.hpp"
#include "clicks/store/click_store.hpp"
#include "links/store/link_upkeep.hpp"
#include "listing/link_lister.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

/// Does nothing if another call has finished the erasure meanwhile.
template <class Kind>
Future<Result<>> remove_if_there(Accounts& accounts, const CallContext& call, RecordId id) {
  return revise<Done>(accounts, call, Right::administer, [id](Revision& revision) {
    if (const std::optional<Kind> record = revision.find<Kind>(id)) revision.remove(*record);
    return Result<>();
  });
}

}  // namespace

Future<Result<>> EraseAccounts::erase_workspace(const CallContext& call, std::string name) {
  const auto closing =
      revise<Workspace>(accounts_, call, Right::administer, [&](Revision& revision) -> Result<Workspace> {
        const std::optional<Workspace> found = revision.one<Workspace>(by::name(name));
        if (!found) return make_error(ErrorCode::not_found, "There is no workspace {}.", quote(name));
        TRY(close_workspace(revision, *found));
        return *found;
      });
  CO_TRY_ASSIGN(const Workspace workspace, co_await closing);
  const ErasureQuery query{.workspace = workspace.workspace_id()};
  CO_TRY(co_await erase_links(call.caller.id, query));
  const auto directory = accounts_.directory();
  const std::vector<const Domain*> domains = directory->domains_of(workspace.workspace_id());
  for (const Domain* const domain : domains) CO_TRY(co_await clicks_.forget_misses(domain->domain_id()));
  co_return co_await remove_if_there<Workspace>(accounts_, call, workspace.id);
}

Future<Result<>> EraseAccounts::erase_user(const CallContext& call, std::string id, TheirLinks fate) {
  const auto closing =
      revise<RecordId>(accounts_, call, Right::administer, [&](Revision& revision) -> Result<RecordId> {
        const std::optional<User> found = revision.with_id<User>(id);
        if (!found) return make_error(ErrorCode::not_found, "There is no user {}.", quote(id));
        TRY(close_user(revision, *found));
        return found->id;
      });
  CO_TRY_ASSIGN(const RecordId user, co_await closing);
  const ErasureQuery query{.creator = CallerId{user}};
  if (fate == TheirLinks::erase) CO_TRY(co_await erase_links(call.caller.id, query));
  co_return co_await remove_if_there<User>(accounts_, call, user);
}

Future<Result<>> EraseAccounts::erase_links(CallerId by, const ErasureQuery& wanted) {
  // Each call to the click store may rewrite all of its segments.
  constexpr std::size_t ids_at_once = 100'000;
  ErasureQuery query = wanted;
  std::vector<LinkId> ids;
  for (bool has_more = true; has_more;) {
    const Actor actor{by, clock_.now()};
    CO_TRY_ASSIGN(const ErasureStep step, co_await links_.erase(query, actor));
    for (const Link& link : step.links) {
      ids.push_back(link.id);
      Change changed{link.key(letter_case_), link.version};
      co_await evict_(std::move(changed));
    }
    has_more = step.past.has_value();
    query.past = step.past.value_or(LinkId{});
    if (!has_more || ids.size() >= ids_at_once)
      CO_TRY(co_await clicks_.erase(std::exchange(ids, {}), clock_.cautious_now()));
  }
  co_return co_await lister_.follow_erasure();
}

}  // namespace linnet
