#include "usecases/accounts/manage_keys.hpp"

#include "usecases/accounts/revising.hpp"

namespace linnet {

Result<std::vector<const ApiKey*>> ManageKeys::list(const CallContext& call) {
  TRY(call.require(Right::manage));
  return call.directory->select<ApiKey>([&](const ApiKey& key) {
    return key.workspace == call.caller.workspace && (call.caller.is_admin || !key.is_admin);
  });
}

Future<Result<Issued<ApiKey>>> ManageKeys::issue(const CallContext& call, KeyOrder order) {
  KeyRequest& request = order.request;
  if (request.secret && !order.signs) co_return invalid(R"("token" is only for a key with "yourls": true.)");
  if (order.signs) request.sealing_key = sealing_key_;
  if (order.host) {
    const Domain* const domain = call.domain_named(*order.host);
    if (domain == nullptr) co_return invalid("The domain {} is not one of yours.", quote(*order.host));
    request.domain = domain->domain_id();
  }
  const auto issuing = revise<Issued<ApiKey>>(
      accounts_, call, Right::manage, [&](Revision& revision) { return issue_key(revision, request); });
  co_return co_await issuing;
}

Future<Result<>> ManageKeys::revoke(const CallContext& call, std::string id) {
  return revise<Done>(accounts_, call, Right::manage, [id = std::move(id)](Revision& revision) -> Result<> {
    TRY_ASSIGN(const ApiKey* const key, own_record<ApiKey>(revision.directory, revision.caller, id));
    if (key->is_admin && !revision.caller.is_admin)
      return forbidden("Only an admin can revoke an admin key.");
    revision.remove(*key);
    return Done{};
  });
}

}  // namespace linnet
