#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api::yourls {

/// Who a call's "signature" is from. One with a "timestamp" does not name its key, so each that signs is
/// tried.
Credentials credentials_of(const ApiCall& call, std::string_view sealing_key);

}  // namespace linnet::api::yourls
