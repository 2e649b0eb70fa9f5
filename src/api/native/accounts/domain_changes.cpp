#include "api/native/accounts/domain_changes.hpp"

#include "accounts/domains.hpp"

namespace linnet::api {
namespace {

/// A domain has no quarantine, so what would put a link there is refused.
Future<Result<>> vet_destinations(Gatekeeper& gatekeeper, Caller caller,
                                  std::vector<std::string> destinations) {
  if (destinations.empty()) co_return Done{};
  std::vector<SafetyCheck> checks{{std::move(destinations)}};
  const auto checking = gatekeeper.check(Gatekeeper::Act::edit, caller, Origin(), std::move(checks));
  const auto verdicts = co_await checking;
  const Result<Verdict> verdict = verdicts ? verdicts->front() : verdicts.error();
  if (!verdict) co_return verdict.error();
  if (verdict->state == LinkState::held)
    co_return unavailable("The destination cannot be scanned just now. Try again shortly.");
  if (verdict->state == LinkState::active) co_return Done{};
  co_return make_error(ErrorCode::url_blocked,
                       "A destination was refused. {} An admin can put its host on the allow list.",
                       verdict->reason);
}

}  // namespace

Future<Result<Domain>> change_domain(Accounts& accounts, const LinkPolicy& policy, const ApiCall& call,
                                     RecordId id, const std::function<Result<>(Domain&)>& edit) {
  const auto edited_in = [&](const Directory& directory) -> Result<Domain> {
    const Domain& old = *directory.find<Domain>(id);
    if (!may_use(call.caller, old))
      return make_error(ErrorCode::not_found, "The domain has just been removed.");
    if (old.host.empty() && !call.caller.is_admin)
      return forbidden("Only an admin can change the default domain.");
    Domain domain = old;
    if (const Result<> read = edit(domain); !read) return read.error();
    return check_domain(directory, old, std::move(domain), policy.targets, call.bases);
  };
  Result<Domain> domain = edited_in(*call.directory);
  if (!domain) co_return domain;
  Result<> done = co_await vet_destinations(*policy.gatekeeper, call.caller,
                                            new_destinations(*call.directory->find<Domain>(id), *domain));
  if (!done) co_return done.error();

  const auto revising = accounts.revise(call.caller, call.now, [&](Revision& revision) -> Result<> {
    domain = edited_in(revision.directory);
    if (!domain) return domain.error();
    revision.put(*domain);
    return Done{};
  });
  done = co_await revising;
  if (!done) co_return done.error();
  co_return domain;
}

}  // namespace linnet::api
