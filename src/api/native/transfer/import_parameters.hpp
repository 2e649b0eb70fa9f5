#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "usecases/imports/import_order.hpp"

namespace linnet::api {

/// The order outlives the call, but not the accounts.
Result<ImportOrder> read_import_order(const ApiCall& call);

}  // namespace linnet::api
