#include "usecases/accounts/remove_domain.hpp"

#include "accounts/rules/domains.hpp"
#include "clicks/store/click_store.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {

Future<Result<>> RemoveDomain::remove(const CallContext& call, std::string host) {
  CO_TRY(call.require(Right::manage));
  CO_TRY_ASSIGN(const DomainEntry entry, co_await domains_.find(call, host));
  const Domain& domain = entry.domain;
  if (domain.host.empty()) co_return forbidden("The default domain cannot be removed.");
  if (!entry.claim) {
    CO_TRY(co_await require_no_links(call, domain));
    // Its missed codes go first, so that no failure leaves them to the host's next owner.
    CO_TRY(co_await clicks_.forget_misses(domain.domain_id()));
  }
  const auto removing = revise<Done>(accounts_, call, Right::manage, [&](Revision& revision) {
    if (entry.claim) {
      revision.remove(*entry.claim);
    } else if (may_use(call.caller, revision.get<Domain>(domain.id))) {
      remove_domain(revision, domain);
    }
    return Result<>();
  });
  CO_TRY(co_await removing);
  if (entry.claim) co_return Done{};

  // A create may have been answered between the look for links and the removal. So this looks again, and puts
  // the domain back if need be. A create that is later than that finds the domain gone.
  const Result<> is_empty = co_await require_no_links(call, domain);
  if (is_empty) co_return Done{};
  const auto restoring = revise<Done>(accounts_, call, Right::manage, [&](Revision& revision) {
    if (revision.get<Domain>(domain.id).is_removed) revision.put(domain);
    return Result<>();
  });
  CO_TRY(co_await restoring);
  co_return is_empty;
}

Future<Result<>> RemoveDomain::require_no_links(const CallContext& call, const Domain& domain) {
  LinkSearch search{.filter = {.domain = domain.domain_id()}};
  PageWanted one{.limit = 1};
  CO_TRY_ASSIGN(const LinkPage page, co_await links_.list(call, std::move(search), std::move(one)));
  if (!page.items.empty())
    co_return make_error(ErrorCode::conflict, "The domain still has links. Delete them first.");
  co_return Done{};
}

}  // namespace linnet
