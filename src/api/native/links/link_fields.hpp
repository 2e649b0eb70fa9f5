#pragma once

// Reads the JSON that creates or edits a link. Types are checked here, and values by the links feature.

#include "api/native/api_call.hpp"

namespace linnet::api {

/// `target_field` is the name under which the route takes the URL.
Result<LinkRequest> read_link_request(const Json& object, const ApiCall& call,
                                      std::string_view target_field = "long_url");

/// What a duplicate is to have that its original has not. A null clears a field.
Result<LinkRequest> read_overrides(const Json& object, const ApiCall& call);

Result<LinkEdit> read_edit(const Json& object);

}  // namespace linnet::api
