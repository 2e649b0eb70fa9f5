#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// Edits the destinations and the alias policy of a domain that the caller may use. New destinations get the
/// checks of a link's. `edit` may run more than once. The arguments must outlive the answer.
Future<Result<Domain>> change_domain(Accounts& accounts, const LinkPolicy& policy, const ApiCall& call,
                                     RecordId id, const std::function<Result<>(Domain&)>& edit);

}  // namespace linnet::api
