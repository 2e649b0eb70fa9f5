#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "clicks/store/click_store.hpp"
#include "links/link_service.hpp"
#include "transfer/imports.hpp"

namespace linnet::api {

/// The arguments must outlive the routes.
void add_import_routes(Routes& routes, transfer::Imports& imports, const Accounts& accounts);
void add_export_routes(Routes& routes, LinkService& links, ClickStore& clicks);

}  // namespace linnet::api
