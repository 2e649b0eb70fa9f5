#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// The list's filters, and its page.
Result<LinkQuery> read_link_query(const ApiCall& call);
/// The link that a route's {code} and ?domain= name.
Result<LinkName> named_link(const ApiCall& call);

}  // namespace linnet::api
