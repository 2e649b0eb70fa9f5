#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "transfer/import_order.hpp"

namespace linnet::api {

/// The order outlives the call, but not the accounts.
Result<transfer::ImportOrder> read_import_order(const ApiCall& call, const Accounts& accounts);

}  // namespace linnet::api
