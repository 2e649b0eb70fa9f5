#include "usecases/accounts/erase_accounts.hpp"

#include "accounts/people.hpp"
#include "clicks/store/click_store.hpp"
#include "links/store/link_upkeep.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

/// Does nothing if another call has finished the erasure meanwhile.
template <class Kind>
Future<Result<>> revise_if_there(Accounts& accounts, const CallContext& call, RecordId id,
                                 Result<> (*work)(Revision&, const Kind&)) {
  return revise<Done>(accounts, call, Right::administer, [=](Revision& revision) {
    const Kind* const record = revision.directory.find<Kind>(id);
    return record == nullptr ? Result<>() : work(revision, *record);
  });
}

template <class Kind>
Result<> remove_record(Revision& revision, const Kind& record) {
  revision.remove(record);
  return Done{};
}

Result<> shut_user_out(Revision& revision, const User& user) {
  close_user(revision, user);
  return Done{};
}

}  // namespace

Future<Result<>> EraseAccounts::erase_workspace(const CallContext& call, std::string name) {
  CO_TRY(call.require(Right::administer));
  const auto* const workspace = call.directory->named<Workspace>(name);
  if (workspace == nullptr)
    co_return make_error(ErrorCode::not_found, "There is no workspace {}.", quote(name));
  CO_TRY(co_await revise_if_there<Workspace>(accounts_, call, workspace->id, close_workspace));
  const ErasureQuery query{.workspace = id_of(*workspace)};
  CO_TRY(co_await erase_links(call.caller.id, query));
  const std::vector<const Domain*> domains = call.directory->owned_by<Domain>(id_of(*workspace));
  for (const Domain* const domain : domains) CO_TRY(co_await clicks_.forget_misses(domain->domain_id()));
  co_return co_await revise_if_there<Workspace>(accounts_, call, workspace->id, remove_record<Workspace>);
}

Future<Result<>> EraseAccounts::erase_user(const CallContext& call, std::string id, TheirLinks fate) {
  CO_TRY(call.require(Right::administer));
  const auto* const user = record_with_id<User>(*call.directory, id);
  if (user == nullptr) co_return make_error(ErrorCode::not_found, "There is no user {}.", quote(id));
  CO_TRY(co_await revise_if_there<User>(accounts_, call, user->id, shut_user_out));
  const ErasureQuery query{.creator = CallerId{user->id}};
  if (fate == TheirLinks::erase) CO_TRY(co_await erase_links(call.caller.id, query));
  co_return co_await revise_if_there<User>(accounts_, call, user->id, remove_record<User>);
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
  co_return Done{};
}

}  // namespace linnet
